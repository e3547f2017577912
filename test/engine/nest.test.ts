import { describe, expect, it } from 'vitest';
import { project } from '../audit/project.js';

const IMPORTS = `import { Controller, Get, Global, Inject, Injectable, Module, forwardRef } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { Cron, ScheduleModule } from '@nestjs/schedule';
import { Worker } from 'bullmq';
import { Pool } from 'pg';`;

const WATCHDOG = `process.once('SIGTERM', () => {
  setTimeout(() => {
    console.error('shutdown timed out');
    process.exit(1);
  }, 8000).unref();
});`;

async function audit(code: string, { version = '12.8.0', serves = false, files = {}, watchdog = WATCHDOG } = {}) {
  const { findings, gaps } = await project({
    'package.json': JSON.stringify({ type: 'module', dependencies: { '@nestjs/core': version } }),
    'main.ts': `${IMPORTS}
${code}
const app = await NestFactory.${serves ? 'create' : 'createApplicationContext'}(Root);
app.enableShutdownHooks();
${serves ? 'await app.listen(3000);' : ''}
${watchdog}`,
    ...files,
  }).json();
  return { rules: [...new Set(findings.map(({ rule }) => rule))], gaps: gaps.map(({ reason }) => reason) };
}

const SOUND = { rules: [], gaps: [] };
const IDLE = { rules: [], gaps: [expect.stringContaining('No server, consumer or loop')] };
const ROBBED = { rules: ['close-resources-last'], gaps: [] };

const STORE = `@Injectable()
class Store {
  pool = new Pool();
  async onModuleDestroy() { await this.pool.end(); }
}`;

const JOBS = `@Injectable()
class Jobs {
  constructor(private store: Store) {}
  onModuleInit() {
    this.worker = new Worker('mail', async () => {
      await fetch('https://mail.example');
      await this.store.pool.query('update mail set sent = true');
    });
  }
  async onModuleDestroy() { await this.worker.close(); }
}`;

describe('the order of the hooks', () => {
  const IN_TWO_MODULES = `${STORE}\n${JOBS}
@Module({ providers: [Store] }) class StoreModule {}
@Module({ imports: [forwardRef(() => StoreModule)], providers: [Jobs] }) class Root {}`;

  it.each([
    ['10.4.0', ROBBED],
    ['11.1.0', SOUND],
  ])('follows the imports of modules, in release %s', async (version, verdict) => {
    expect(await audit(IN_TWO_MODULES, { version })).toEqual(verdict);
  });

  it.each([
    ['11.1.0', ROBBED],
    ['12.8.0', SOUND],
  ])('follows injection within one module, in release %s', async (version, verdict) => {
    expect(await audit(`${STORE}\n${JOBS}\n@Module({ providers: [Store, Jobs] }) class Root {}`, { version })).toEqual(
      verdict,
    );
  });

  it.each([
    ['', ROBBED],
    ['global: true,', SOUND],
  ])('stops a global module last, given `%s`', async (flag, verdict) => {
    const code = `${STORE}\n${JOBS}
const providers = [Store];
@Module({}) class StoreModule {
  static forRoot() { return { module: StoreModule, ${flag} providers: [...providers] }; }
}
@Module({ providers: [Jobs] }) class JobsModule {}
@Module({ imports: [JobsModule, StoreModule.forRoot()] }) class Root {}`;
    expect(await audit(code)).toEqual(verdict);
  });

  const GUARD = `${STORE.replace('onModuleDestroy', 'onApplicationShutdown')}
@Injectable()
class Timer {
  onModuleDestroy() {
    this.timer = setTimeout(() => { console.error('timed out'); process.exit(1); }, 5000).unref();
  }
  onApplicationShutdown() { clearTimeout(this.timer); }
}`;

  it('reports a wait that comes after another hook has cleared the watchdog', async () => {
    const code = `${GUARD}
@Module({ providers: [Store] }) class StoreModule {}
@Module({ imports: [StoreModule], providers: [Timer] }) class Root {}`;
    expect(await audit(code, { watchdog: '' })).toEqual({ rules: ['require-drain-timeout'], gaps: [] });
  });

  it('lists that wait as a gap where no module is seen to list the hooks', async () => {
    const { rules, gaps } = await audit(`${GUARD}\nclass Root {}`, { watchdog: '' });
    expect({ rules, gaps }).toEqual({ rules: [], gaps: [expect.stringContaining('their order')] });
  });
});

describe('providers', () => {
  const withTokens = (stop: string): string => `const POOL = Symbol('pool');
@Injectable()
class Closer {
  @Inject(POOL) private pool: any;
  constructor(@Inject('WORKER') private worker: any) {}
  async onModuleDestroy() { ${stop} }
}
const workerProvider = {
  provide: 'WORKER',
  inject: [POOL],
  useFactory: async (pool) => new Worker('mail', async () => { await fetch('https://mail.example'); await pool.query('select 1'); }),
};
@Module({ providers: [{ provide: POOL, useValue: new Pool() }, workerProvider, Closer] }) class Root {}`;

  it.each([
    ['await this.worker.close(); await this.pool.end();', SOUND],
    ['await this.pool.end(); await this.worker.close();', ROBBED],
  ])('injects what a factory makes by its token: %s', async (stop, verdict) => {
    expect(await audit(withTokens(stop))).toEqual(verdict);
  });

  it('starts a provider with no stop hook, but only if a module lists it', async () => {
    const files = {
      'index.ts': `export * from './jobs.js';`,
      'jobs.ts': `${IMPORTS}
@Injectable()
export class Jobs {
  onModuleInit() { new Worker('mail', () => fetch('https://mail.example')); }
}`,
    };
    const listing = (providers: string): string =>
      `import { Jobs } from './index.js';\n@Module({ providers: [${providers}] }) class Root {}`;
    expect((await audit(listing('Jobs'), { files })).rules).toEqual(['require-drain']);
    expect(await audit(listing(''), { files })).toEqual(IDLE);
  });

  it('runs an inherited hook on the subclass', async () => {
    const code = `abstract class Consumer {
  onModuleInit() { this.worker = this.open(); }
  async onModuleDestroy() { await this.finish(); }
  async finish() { await this.worker.close(); }
}
@Injectable()
class Mail extends Consumer {
  open() { return new Worker('mail', () => fetch('https://mail.example')); }
  async finish() { await this.worker.close(true); }
}
@Module({ providers: [Mail] }) class Root {}`;
    expect((await audit(code)).rules).toEqual(['require-drain']);
  });

  it.each([
    ['ScheduleModule.forRoot()', '', ['require-drain']],
    ['ScheduleModule.forRoot()', ', { waitForCompletion: true }', []],
    ['', '', []],
  ])('runs a scheduled method, given `%s` and `%s`', async (imports, options, rules) => {
    const code = `@Injectable()
class Billing {
  pool = new Pool();
  @Cron('0 * * * *'${options})
  async charge() {
    await fetch('https://bank.example', { method: 'POST' });
    await this.pool.query('update invoices set paid = true');
  }
}
@Module({ imports: [${imports}], providers: [Billing] }) class Root {}`;
    expect(await audit(code)).toEqual(imports ? { rules, gaps: [] } : IDLE);
  });
});

it.each([
  ["await this.store.pool.query('select 1');", ROBBED],
  ['', SOUND],
])("follows a controller's route to the pool that it uses: %s", async (use, verdict) => {
  const code = `${STORE}
@Controller('orders')
class Orders {
  constructor(private store: Store) {}
  @Get() async list() { await fetch('https://stock.example'); ${use} }
}
@Module({ controllers: [Orders], providers: [Store] }) class Root {}`;
  expect(await audit(code, { serves: true })).toEqual(verdict);
});
