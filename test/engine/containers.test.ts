import { describe, expect, it } from 'vitest';
import { project } from '../audit/project.js';

const CONSUMER = `
  start() {
    this.worker = new Worker('mail', async () => {
      await fetch('https://mail.example');
      await this.pool.query('update mail set sent = true');
    });
  }
  stop() { return this.worker?.close(); }`;

const LIBRARIES = `import { Worker } from 'bullmq';\nimport { Pool } from 'pg';`;

async function verdictOf(wiring: string, stop: string, files = {}) {
  const { findings, gaps } = await project({
    'package.json': '{ "type": "module" }',
    'main.ts': `${LIBRARIES}
${wiring}
process.once('SIGTERM', async () => {
  setTimeout(() => { console.error('shutdown timed out'); process.exit(1); }, 8000).unref();
  ${stop}
  process.exit(0);
});`,
    ...files,
  }).json();
  return [...new Set(findings.map(({ rule }) => rule)), ...gaps.map(({ reason }) => reason)];
}

const ROBBED = ['close-resources-last'];
const CUT = ['require-drain'];

describe('awilix', () => {
  const files = {
    'mail.ts': `${LIBRARIES}\nexport class Mail { constructor({ pool }) { this.pool = pool; } ${CONSUMER} }`,
    'classic.ts': `${LIBRARIES}\nexport class Classic { constructor(pool) { this.pool = pool; } ${CONSUMER} }`,
  };
  const wiring = (mail: string): string => `
import { asClass, asFunction, createContainer, DisposalMode, Lifetime } from 'awilix';
import { Mail } from './mail.js';
import { Classic } from './classic.js';
const container = createContainer();
container.register('pool', asFunction(() => new Pool(), { lifetime: Lifetime.SINGLETON, dispose: (pool) => pool.end() }));
container.register({ mail: ${mail}.disposer((mail) => mail.stop()) });
container.cradle.mail.start();`;

  it.each([
    ['asClass(Mail).singleton()', 'await container.dispose();', ROBBED],
    ['asClass(Classic).classic().singleton()', 'await container.dispose();', ROBBED],
    ['asClass(Mail).singleton()', 'await container.dispose({ mode: DisposalMode.SERIAL });', []],
    ['asClass(Mail).singleton()', "await container.createScope().resolve('mail').stop();", []],
    ['asClass(Mail)', "await container.resolve('mail').stop();", CUT],
  ])('%s, stopped by %s', async (mail, stop, verdict) => {
    expect(await verdictOf(wiring(mail), stop, files)).toEqual(verdict);
  });
});

describe('inversify', () => {
  const files = {
    'types.ts': `export const TYPES = { Pool: Symbol.for('Pool') };`,
    'mail.ts': `${LIBRARIES}
import { inject, injectable, postConstruct, preDestroy } from 'inversify';
import { TYPES } from './types.js';
@injectable()
export class Mail {
  constructor(@inject(TYPES.Pool) private pool: Database) {}
  @postConstruct() open() { this.start(); }
  @preDestroy() async end() { await this.stop(); }
  ${CONSUMER}
}`,
  };
  const wiring = (parameter: string, scope: string): string => `
import { Container, ContainerModule } from 'inversify';
import { Mail } from './mail.js';
import { TYPES } from './types.js';
const container = new Container();
await container.load(new ContainerModule((${parameter}) => {
  bind(TYPES.Pool).toDynamicValue(() => new Pool()).inSingletonScope().onDeactivation((pool) => pool.end());
  bind(Mail).toSelf()${scope};
}));
container.get(Mail);`;

  it.each([
    ['bind', '.inSingletonScope()', 'await container.unbindAllAsync();', ROBBED],
    ['{ bind }', '.inSingletonScope()', 'await container.unbind(Mail); await container.unbindAll();', []],
    ['{ bind }', '', 'await container.unbind(Mail);', CUT],
  ])('a module that takes %s, with `%s`, stopped by %s', async (parameter, scope, stop, verdict) => {
    expect(await verdictOf(wiring(parameter, scope), stop, files)).toEqual(verdict);
  });
});

describe('tsyringe', () => {
  const wiring = (decorator: string): string => `
import { container, inject, injectable, instanceCachingFactory, singleton } from 'tsyringe';
container.register('pool', { useFactory: instanceCachingFactory(() => new Pool()) });
${decorator}
class Mail {
  constructor(@inject('pool') private pool: Database) {}
  dispose() { return this.stop(); }
  ${CONSUMER}
}
@singleton()
class App { constructor(readonly mail: Mail) {} }
container.resolve(App).mail.start();`;

  it.each([
    ['@singleton()', "await container.dispose(); await container.resolve('pool').end();", []],
    ['@singleton()', "await container.resolve('pool').end(); await container.resolve(Mail).stop();", ROBBED],
    ['@injectable()', 'await container.resolve(Mail).stop();', CUT],
  ])('%s, stopped by %s', async (decorator, stop, verdict) => {
    expect(await verdictOf(wiring(decorator), stop)).toEqual(verdict);
  });
});
