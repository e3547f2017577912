import { expect, test } from 'vitest';
import { read, SERVICE } from './project.js';

const scripts = { start: 'node server.js', direct: 'exec node server.js', nested: 'npm start' };
const FILES = {
  ...SERVICE,
  'package.json': JSON.stringify({ scripts }),
  'plain.sh': '#!/bin/sh\nset -e\nnode server.js\n',
  'exec.sh': '#!/bin/sh\nexec "$@"\n',
  'once.sh': "#!/bin/sh\nnode server.js &\ntrap 'kill $!' TERM\nwait\n",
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
  [`STOPSIGNAL SIGINT\n${exec('npm start')}`, 'deaf', 'ok'],
  [`STOPSIGNAL SIGINT\n${exec('dumb-init npm start')}`, 'ok', 'ok'],
])('%s is %s under dash and %s under ash', (lines, dash, ash) => {
  expect([outcome('node:22-slim', lines), outcome('node:22-alpine', lines)]).toEqual([dash, ash]);
});

test.each([
  ['an unknown base image', 'example.com/base/node:22', exec('npm start'), {}],
  ['a tag from a build argument', 'node:${TAG}', exec('npm start'), {}],
  ['a relinked shell', 'node:22', `RUN ln -sf /bin/bash /bin/sh\n${exec('npm start')}`, {}],
  ["npm's own script shell", 'node:22', exec('npm start'), { '.npmrc': 'script-shell=bash' }],
  ['a later Yarn', 'node:22', exec('yarn start'), { '.yarnrc.yml': '' }],
  ['an unmeasured wrapper', 'node:22', exec('doppler run -- npm start'), {}],
  [
    'a platform that signals every process',
    'node:22',
    exec('npm start'),
    { 'heroku.yml': 'build: { docker: { web: Dockerfile } }' },
  ],
])('%s means silence', (_, base, lines, more) => {
  expect(outcome(base, lines, more)).toBe('ok');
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
