import { expect, test } from 'vitest';
import { read, SERVICE } from './project.js';

const scripts = {
  start: 'node server.js',
  direct: 'exec node server.js',
  nested: 'npm start',
  migrate: 'node worker.js',
};
const FILES = {
  ...SERVICE,
  'package.json': JSON.stringify({ scripts }),
  'plain.sh': '#!/bin/sh\nset -e\nnode server.js\n',
  'exec.sh': '#!/bin/sh\nexec "$@"\n',
  'once.sh': "#!/bin/sh\nnode server.js &\ntrap 'kill $!' TERM\nwait\n",
  'trapped.sh': '#!/bin/sh\ntrap cleanup TERM\nnode server.js\n',
  'twice.sh': "#!/bin/sh\nnode server.js &\ntrap 'kill $!; wait' TERM\nwait\n",
};

function run(base, lines, more = {}) {
  const result = read({ ...FILES, Dockerfile: `FROM ${base}\nCOPY . .\n${lines}\n`, ...more });
  expect(result.entries).toEqual(['server.js']);
  return { ...result, loss: result.all[0].signalLoss };
}

const outcome = (...args) => run(...args).loss?.outcome ?? 'ok';
const exec = (command) => `CMD ${JSON.stringify(command.split(' '))}`;

test.each([
  [exec('node server.js'), 'ok', 'ok'],
  ['CMD node server.js', 'deaf', 'ok'],
  ['CMD migrate && A=1 node server.js', 'deaf', 'ok'],
  ['CMD migrate && exec node server.js', 'ok', 'ok'],
  ['CMD node server.js >/dev/null 2>&1', 'deaf', 'ok'],
  ['CMD node server.js | cat', 'deaf', 'deaf'],
  ['CMD node server.js || echo failed', 'deaf', 'deaf'],
  ['SHELL ["/bin/bash", "-c"]\nCMD node server.js', 'ok', 'ok'],
  ['CMD ["bash", "-c", "node server.js >log"]', 'deaf', 'deaf'],
  [exec('./plain.sh'), 'deaf', 'deaf'],
  [exec('./exec.sh node server.js'), 'ok', 'ok'],
  [exec('./once.sh'), 'cut', 'cut'],
  [exec('./twice.sh'), 'ok', 'ok'],
  [exec('npm start'), 'lost', 'ok'],
  [exec('npm run nested'), 'lost', 'ok'],
  [exec('npm run direct'), 'ok', 'ok'],
  [exec('npx tsx server.js'), 'lost', 'ok'],
  [exec('pnpm start'), 'lost', 'ok'],
  [exec('pnpm exec node server.js'), 'ok', 'ok'],
  [exec('tini -- pnpm exec node server.js'), 'cut', 'cut'],
  [exec('yarn start'), 'lost', 'cut'],
  [exec('yarn direct'), 'cut', 'cut'],
  ['ENTRYPOINT ["tini", "--"]\nCMD node server.js', 'lost', 'ok'],
  ['ENTRYPOINT ["dumb-init", "--single-child"]\nCMD node server.js', 'lost', 'ok'],
  ['ENTRYPOINT ["tini", "-g", "--"]\nCMD node server.js', 'cut', 'ok'],
  [exec('dumb-init npm start'), 'cut', 'ok'],
  [exec('dumb-init ./exec.sh node server.js'), 'ok', 'ok'],
  [exec('cross-env A=1 dotenv -- node server.js'), 'ok', 'ok'],
  [exec('./trapped.sh'), 'deaf', 'deaf'],
  [exec('dumb-init ./trapped.sh'), 'ok', 'ok'],
  [exec('node --run direct'), 'deaf', 'deaf'],
  [exec('tini -- node --run start'), 'lost', 'lost'],
  [exec('run-s migrate direct'), 'deaf', 'deaf'],
  [exec('npm-run-all migrate -p di*'), 'deaf', 'deaf'],
  [exec('env-cmd -f .env node server.js'), 'cut', 'cut'],
  [exec('dotenvx run -f .env -- node server.js'), 'ok', 'ok'],
  [exec('bun run start'), 'ok', 'ok'],
  [exec('concurrently npm:start'), 'ok', 'ok'],
  [exec('setpriv --reuid node npm start'), 'lost', 'ok'],
  [`RUN npm i -g pnpm@10\n${exec('pnpm start')}`, 'lost', 'ok'],
  [`RUN npm i -g pnpm@12.31.0\n${exec('pnpm start')}`, 'ok', 'ok'],
  [`RUN corepack enable pnpm\n${exec('pnpm start')}`, 'ok', 'ok'],
  [`STOPSIGNAL SIGINT\n${exec('npm start')}`, 'deaf', 'ok'],
  [`STOPSIGNAL SIGINT\n${exec('dumb-init npm start')}`, 'ok', 'ok'],
])('%s is %s under dash and %s under ash', (lines, dash, ash) => {
  expect([outcome('node:22-slim', lines), outcome('node:22-alpine', lines)]).toEqual([dash, ash]);
});

const manifest = (fields) => ({ 'package.json': JSON.stringify({ scripts, ...fields }) });
const supervised = (lines) => ({ 'supervisord.conf': `[program:a]\ncommand=npm start\n${lines}` });
const DOTENV = exec('dotenv -- node server.js');
const LOCK = { 'yarn.lock': 'dotenv-cli@^7.0.0:\n  version "7.4.2"\n' };

// prettier-ignore
test.each([
  ["npm's own script shell", 'ok', exec('npm start'), { '.npmrc': 'script-shell=bash' }],
  ['a later Yarn', 'ok', exec('yarn start'), { '.yarnrc.yml': '' }],
  ['a pinned pnpm', 'lost', `RUN npm i -g pnpm\n${exec('pnpm start')}`, manifest({ packageManager: 'pnpm@11.0.0+sha512.a' })],
  ['an old dotenv-cli', 'deaf', DOTENV, manifest({ dependencies: { 'dotenv-cli': '^6' } })],
  ['a range that allows a new one', 'ok', DOTENV, manifest({ dependencies: { 'dotenv-cli': '^7.0.0' } })],
  ['that range locked to an old one', 'deaf', DOTENV, { ...manifest({ dependencies: { 'dotenv-cli': '^7.0.0' } }), ...LOCK }],
  ['supervisord', 'lost', exec('supervisord'), supervised('')],
  ['supervisord with stopasgroup', 'cut', exec('supervisord'), supervised('stopasgroup=true')],
  ["Heroku's shell", 'cut', exec('node server.js'), { 'heroku.yml': 'build: { docker: { web: Dockerfile } }' }],
  ['an entry point on Heroku', 'ok', 'ENTRYPOINT ["node", "server.js"]', { 'heroku.yml': 'build: { docker: { web: Dockerfile } }' }],
])('under dash, %s is %s', (_, expected, lines, more) => {
  const { loss, gaps } = run('node:22', lines, more);
  expect([loss?.outcome ?? 'ok', gaps]).toEqual([expected, []]);
});

test.each([
  ['an unknown base image', 'example.com/base/node:22', exec('npm start'), /which shell/],
  ['a tag from a build argument', 'node:${TAG}', exec('npm start'), /which shell/],
  ['a relinked shell', 'node:22', `RUN ln -sf /bin/bash /bin/sh\n${exec('npm start')}`, /which shell/],
  ['an unmeasured wrapper', 'node:22', exec('doppler run -- npm start'), /what `doppler` does/],
])('%s is a gap', (_, base, lines, gap) => {
  expect(run(base, lines)).toMatchObject({ loss: undefined, gaps: [expect.stringMatching(gap)] });
});

test.each([
  [exec('./plain.sh'), 'deaf'],
  [exec('npm run direct'), undefined],
])('%s needs no known shell, as all agree', (lines, expected) => {
  const { loss, gaps } = run('example.com/base', lines);
  expect([loss?.outcome, gaps]).toEqual([expected, []]);
});

test.each([
  ['railway.json', '{ "deploy": { "startCommand": "npm start", "drainingSeconds": 9 } }', 'lost', 0, undefined],
  ['a.service', '[Service]\nExecStart=/usr/bin/npm start\nKillMode=mixed', undefined, 1, undefined],
  ['a.service', '[Service]\nExecStart=/usr/bin/npm start', undefined, 0, false],
  ['a.service', '[Service]\nExecStart=/usr/bin/npm run direct', undefined, 0, true],
  ['Procfile', 'web: npm start', undefined, 0, undefined],
])('%s with %j', (file, text, expected, gapCount, isRepeatCertain) => {
  const { all, gaps } = read({ ...FILES, Dockerfile: undefined, [file]: text });
  expect([all[0].signalLoss?.outcome, gaps.length, all[0].signalRepeat?.isCertain]).toEqual([
    expected,
    gapCount,
    isRepeatCertain,
  ]);
});

test.each([
  [
    `ENTRYPOINT ["./exec.sh"]\n${exec('npm start')}`,
    'Dockerfile:4',
    'npm start',
    /^npm runs the script in dash/,
    /or put `exec`/,
  ],
  [exec('npm run nested'), 'Dockerfile:3', 'npm run nested', /^npm runs/, /^Start Node directly[^`]*$/],
  [exec('./plain.sh'), 'plain.sh:3', 'node server.js', /^the shell \(dash\)/, /^Put `exec`/],
  ['CMD ./plain.sh', 'Dockerfile:3', './plain.sh', /^the shell \(dash\)/, /plain.sh needs `exec` too/],
])('%s names the command to change', (lines, at, command, cause, remedy) => {
  const { loss, place } = run('node:22', lines);
  expect({ ...loss, at: place(loss.at) }).toMatchObject({
    at,
    command,
    cause: expect.stringMatching(cause),
    remedy: expect.stringMatching(remedy),
  });
});
