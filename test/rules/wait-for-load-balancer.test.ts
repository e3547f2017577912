import { expect, it } from 'vitest';
import { project } from '../audit/project.js';
import { onStop, SERVER, WORKER } from './tester.js';

const DOCKERFILE = 'FROM node:22-slim\nCOPY . .\nCMD ["node", "main.js"]';

const SERVICE = `---
{ apiVersion: v1, kind: Service, metadata: { name: shop }, spec: { selector: { app: shop }, ports: [{ port: 80 }] } }`;

function manifest(hook = '', service = SERVICE) {
  return `apiVersion: apps/v1
kind: Deployment
metadata: { name: shop }
spec:
  template:
    metadata: { labels: { app: shop } }
    spec:
      containers: [{ name: shop, image: shop, ${hook} }]
${service}`;
}

async function messagesOf(code, deployment = manifest()) {
  const files = {
    'package.json': '{ "type": "module" }',
    'main.js': code,
    Dockerfile: DOCKERFILE,
    'deploy.yaml': deployment,
  };
  const { findings, handlers } = await project(files).json();
  expect(handlers).not.toEqual([]);
  return findings.filter(({ rule }) => rule === 'wait-for-load-balancer').map(({ message }) => message);
}

const closing = (first = '', startup = '') => onStop(`${SERVER}\n${startup}`, `${first} await closeServer();`);

it.each([
  ['a close', closing(), /^`server.close\(resolve\)` closes.*the Service `shop` \(deploy.yaml:10\)/],
  ['an exit', onStop(SERVER, 'process.exit(0);'), /^`process.exit\(0\)` closes/],
  ['a delay that is zero by default', closing('await sleep(Number(process.env.DELAY ?? 0));'), /^`server.close/],
  ['a quick step first', closing('await db.end();', `import { db } from 'some-driver';`), /^`server.close/],
])('reports %s', async (_name, code, message) => {
  expect(await messagesOf(code)).toEqual([expect.stringMatching(message)]);
});

it.each([
  ['a sleep', closing('await sleep(5000);')],
  ['a sleep of unknown length', closing('await sleep(Number(process.env.DELAY));')],
  ["an unseen package's sleep", closing('await pause(5000);', `import { pause } from 'some-timers';`)],
  ['a preStop hook', closing(), manifest('lifecycle: { preStop: { sleep: { seconds: 5 } } }')],
  ['a handler for another signal', closing().replace('SIGTERM', 'SIGINT')],
  ['no Service', closing(), manifest('', '')],
  ['no server', onStop(WORKER, 'await worker.close();')],
])('accepts %s', async (_name, code, deployment?) => {
  expect(await messagesOf(code, deployment)).toEqual([]);
});
