// Writes a shape out as a runnable program. In the templates, `$name` is an identifier that a style may rename.
import type { Shape } from './shape.js';

export interface Style {
  readonly rename: (name: string) => string;
  /** Where the code that stops the intake and waits for its work lives. */
  readonly drain: 'inline' | 'helper' | 'other-file';
  readonly waiting: 'await' | 'then';
  readonly modules: 'esm' | 'commonjs';
}

export const PLAIN: Style = {
  rename: (name) => name,
  drain: 'inline',
  waiting: 'await',
  modules: 'esm',
};

interface Intake {
  readonly start: string;
  /** The variables that `stop` and `drained` use, which a helper takes as parameters. */
  readonly uses: string;
  readonly stop: string;
  /** A promise of the end of the work in flight. */
  readonly drained: string;
}

const WORK = 'fetch(process.env.UPSTREAM_URL)';

const INTAKES: Record<Shape['intake'], Intake> = {
  server: {
    start: `const $server = http.createServer(($request, $response) => ${WORK}.then(() => $response.end()));
      $server.listen(0, '127.0.0.1', () => console.log('ready ' + $server.address().port));`,
    uses: '$server',
    stop: '',
    drained: 'new Promise(($resolve) => $server.close($resolve))',
  },
  loop: {
    start: `const $state = { $running: true };
      async function $consume() { while ($state.$running) await ${WORK}; }
      const $consuming = $consume();
      console.log('ready');`,
    uses: '$state, $consuming',
    stop: '$state.$running = false;',
    drained: '$consuming',
  },
  'promise-set': {
    start: `const $jobs = new Set();
      const $poller = setInterval(() => {
        const $job = ${WORK}.finally(() => $jobs.delete($job));
        $jobs.add($job);
      }, 40);
      console.log('ready');`,
    uses: '$poller, $jobs',
    stop: 'clearInterval($poller);',
    drained: 'Promise.all($jobs)',
  },
  counter: {
    start: `const $state = { $active: 0 };
      const $poller = setInterval(() => {
        $state.$active++;
        ${WORK}.finally(() => $state.$active--);
      }, 40);
      console.log('ready');`,
    uses: '$poller, $state',
    stop: 'clearInterval($poller);',
    drained: `new Promise(($resolve) => {
      const $check = () => ($state.$active === 0 ? $resolve() : setTimeout($check, 20));
      $check();
    })`,
  },
  'idle-event': {
    start: `const $state = { $active: 0, $bus: new events.EventEmitter() };
      const $poller = setInterval(async () => {
        $state.$active += 1;
        await ${WORK};
        $state.$active -= 1;
        if ($state.$active === 0) $state.$bus.emit('idle');
      }, 40);
      console.log('ready');`,
    uses: '$poller, $state',
    stop: 'clearInterval($poller);',
    drained: "($state.$active > 0 ? events.once($state.$bus, 'idle') : Promise.resolve())",
  },
  'abortable-loop': {
    start: `const $controller = new AbortController();
      async function* $jobs($signal) { while (!$signal.aborted) yield {}; }
      const $consuming = (async () => { for await (const $job of $jobs($controller.signal)) await ${WORK}; })();
      console.log('ready');`,
    uses: '$controller, $consuming',
    stop: '$controller.abort();',
    drained: '$consuming',
  },
};

const TRIGGERS: Record<Shape['trigger'], string> = {
  listener: "process.once('SIGTERM', $shutdown);",
  'guarded-listener': `let $begun = false;
    for (const $name of ['SIGINT', 'SIGTERM']) {
      process.on($name, () => { if ($begun) return; $begun = true; $shutdown(); });
    }`,
  promise: "new Promise(($resolve) => process.once('SIGTERM', $resolve)).then($shutdown);",
  abort: `const $stopper = new AbortController();
    $stopper.signal.addEventListener('abort', $shutdown);
    process.once('SIGTERM', () => $stopper.abort());`,
  event: `const $lifecycle = new events.EventEmitter().once('stop', $shutdown);
    process.once('SIGTERM', () => $lifecycle.emit('stop'));`,
};

const NEIGHBOURS: Record<Shape['neighbour'], string> = {
  none: '',
  logs: "process.once('SIGTERM', () => console.log('signal received'));",
  exits: "process.once('SIGTERM', () => process.exit(3));",
  watchdog: `process.once('SIGTERM', () => {
    setTimeout(() => { console.error('shutdown timed out'); process.exit(9); }, 2600).unref();
  });`,
};

const CLEAN_ENDS: Record<Shape['cleanEnd'], string> = {
  exit: 'process.exit(0);',
  'exit-code': 'process.exitCode = 143;',
  'loop-empties': '',
};

/** A statement, or a wait whose result the later steps may read. */
type Step = string | { readonly wait: string; readonly result?: string };

function sequence([step, ...rest]: Step[], style: Style): string {
  if (step === undefined) return '';
  const after = sequence(rest, style);
  if (typeof step === 'string') return `${step}\n${after}`;
  if (style.waiting === 'then') return `return ${step.wait}.then((${step.result ?? ''}) => {\n${after}});\n`;
  return `${step.result ? `const ${step.result} = ` : ''}await ${step.wait};\n${after}`;
}

function drainSteps(shape: Shape, stop: string, drained: string): Step[] {
  const claim = "console.log('shutdown complete');";
  const cleanClaim = shape.claim === 'none' ? '' : claim;
  const log = shape.deadlineLogs ? "console.error('drain timed out');" : '';
  const exit = `process.exit(${shape.deadlineStatus});`;
  const timer = (callback: string) =>
    `$timer = setTimeout(${callback}, ${shape.budgetMs})${shape.timer === 'unrefed' ? '.unref()' : ''}`;
  const clear = shape.timer === 'cleared' ? 'clearTimeout($timer);' : '';
  const watchdog = `${timer(`() => { ${log} ${exit} }`)};`;
  const drain = shape.waits ? { wait: drained } : `void ${drained};`;

  const race = (wait: string): Step[] => [
    stop,
    { wait, result: '$inTime' },
    clear,
    shape.claim === 'always' ? claim : '',
    `if (!$inTime) { ${log} ${exit} }`,
    shape.claim === 'when-clean' ? claim : '',
  ];
  const against = (executor: string) => `Promise.race([${drained}.then(() => true), new Promise(${executor})])`;

  switch (shape.bound) {
    case 'none':
      return [stop, drain, cleanClaim];
    case 'watchdog':
      return [watchdog, stop, drain, clear, cleanClaim];
    case 'late-watchdog':
      return [stop, drain, watchdog, clear, cleanClaim];
    case 'race-resolves':
      return race(against(`($resolve) => { ${timer('() => $resolve(false)')}; }`));
    case 'race-rejects':
      return race(
        `${against(`($resolve, $reject) => { ${timer('() => $reject(new Error())')}; }`)}.catch(() => false)`,
      );
    case 'timeout-signal':
      return race(
        against(
          `($resolve) => AbortSignal.timeout(${shape.budgetMs}).addEventListener('abort', () => $resolve(false))`,
        ),
      );
  }
}

/** The program's files by name. */
export function writeProgram(shape: Shape, style: Style): Record<string, string> {
  const intake = INTAKES[shape.intake];
  const esm = style.modules === 'esm';
  const extension = esm ? 'mjs' : 'cjs';
  const load = (binding: string, from: string) =>
    esm ? `import ${binding} from '${from}';` : `const ${binding} = require('${from}');`;

  const events = load('events', 'node:events');
  const call = `$drain(${intake.uses})`;
  const helper = `function ${call} {\n${intake.stop}\nreturn ${intake.drained};\n}`;
  const steps: Step[] = [
    "console.log('stopping');",
    'let $timer;',
    shape.delayMs
      ? {
          wait: `new Promise(($resolve) => setTimeout($resolve, ${shape.delayMs}))`,
        }
      : '',
    ...(style.drain === 'inline' ? drainSteps(shape, intake.stop, intake.drained) : drainSteps(shape, '', call)),
    CLEAN_ENDS[shape.cleanEnd],
  ];

  const files = {
    [`main.${extension}`]: [
      load('http', 'node:http'),
      events,
      {
        inline: '',
        helper,
        'other-file': load('{ $drain }', `./helper.${extension}`),
      }[style.drain],
      `${style.waiting === 'await' ? 'async ' : ''}function $shutdown() {\n${sequence(steps, style)}}`,
      TRIGGERS[shape.trigger],
      NEIGHBOURS[shape.neighbour],
      intake.start,
    ].join('\n'),
  };
  if (style.drain === 'other-file') {
    files[`helper.${extension}`] = `${events}\n${esm ? `export ${helper}` : `${helper}\nmodule.exports = { $drain };`}`;
  }

  const finish = (text: string) => text.replace(/\$(\w+)/g, (_, name) => style.rename(name)).replace(/\n\s+/g, '\n');
  return Object.fromEntries(Object.entries(files).map(([name, text]) => [name, `${finish(text).trim()}\n`]));
}
