import { expect } from 'vitest';
import { project } from '../audit/project.js';
import { after, before, eachText } from './examples.js';
import { watchdog } from './lint.js';

export const DRAIN = 'await new Promise((resolve) => server.close(resolve));';
export const GUARDED = `${watchdog(8000)}\n  `;

/** A deployment of `main.js` to which a load balancer sends requests. */
export const ROUTED = {
  Dockerfile: 'FROM node:22\nCOPY . .\nCMD ["node", "main.js"]\n',
  'build.sh': 'docker build -t shop .\n',
  'shop.yaml': `apiVersion: apps/v1
kind: Deployment
metadata: { name: shop }
spec:
  template:
    metadata: { labels: { app: shop } }
    spec: { containers: [{ name: shop, image: shop }] }
---
apiVersion: v1
kind: Service
metadata: { name: shop }
spec: { selector: { app: shop }, ports: [{ port: 8080 }] }
`,
};

/** Runs the command on files in which `«old|new»` marks each change. It must leave no finding. */
export async function expectCure(rule, marked) {
  const { json, read } = project({ 'package.json': '{"type":"module"}', ...eachText(marked, before) });
  expect((await json()).findings.map((finding) => finding.rule)).toContain(rule);
  const report = await json('--fix-suggestions');
  expect(Object.fromEntries(Object.keys(marked).map((name) => [name, read(name)]))).toEqual(eachText(marked, after));
  expect(report).toMatchObject({ findings: [], notes: [] });
}

/** Runs the command, and gives the text of the entry file. */
export async function cured(rule, text, file = 'main.js') {
  const { json, read } = project({ 'package.json': '{"type":"module"}', [file]: text });
  expect((await json()).findings.map((finding) => finding.rule)).toContain(rule);
  expect(await json('--fix-suggestions')).toMatchObject({ findings: [], notes: [] });
  return read(file);
}
