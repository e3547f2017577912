import path from 'node:path';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { readDeployments } from '../../src/deployments/index.js';
import { DEFAULT_SETTINGS } from '../../src/settings/settings.js';
import { normalise } from '../../src/source/paths.js';
import { Repository } from '../../src/source/repository.js';

/** A service with one package and one image, which each test adds its own files to. */
export const SERVICE = {
  'package.json': '{ "name": "orders", "scripts": { "start": "node server.js" } }',
  'server.js': '',
  'worker.js': '',
  Dockerfile: 'FROM node:22-slim\nWORKDIR /app\nCOPY . .\nCMD ["node", "server.js"]\n',
};

export function readFolder(folder, ties = {}) {
  const root = normalise(folder);
  const deployments = Object.entries(ties).map(([file, entry]) => ({
    file: `${root}/${file}`,
    entry: `${root}/${entry}`,
  }));
  const { all, gaps } = readDeployments(new Repository(root), { ...DEFAULT_SETTINGS, deployments });
  const short = (file) => file.slice(root.length + 1);
  const place = ({ file, line }) => `${short(file)}:${line}`;
  const graceOf = (grace) => (grace ? `${grace.ms} ${grace.isDefault ? 'default' : place(grace.at)}` : 'no grace');
  return {
    all,
    place,
    entries: all.map(({ entry }) => short(entry)),
    summary: all.map(({ platform, entry, signal, grace }) => `${platform} ${short(entry)} ${signal} ${graceOf(grace)}`),
    gaps: [...gaps, ...all.flatMap(({ doubts }) => doubts)].map(
      (gap) => `${place(gap)} ${gap.reason}${gap.setting ? ` [${gap.setting}]` : ''}`,
    ),
  };
}

/** Reads the deployments of a project made of these files. An undefined text leaves the file out. */
export function read(files, ties = {}) {
  const root = mkdtempSync(path.join(tmpdir(), 'deployments-'));
  try {
    for (const [name, text] of Object.entries(files)) {
      if (text === undefined) continue;
      mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
      writeFileSync(path.join(root, name), text);
    }
    return readFolder(root, ties);
  } finally {
    rmSync(root, { recursive: true });
  }
}

/** A Deployment whose pod has the given fields on line 7, and whose container has the given fields. */
export function deployment(pod = '', container = '', image = 'orders') {
  return `apiVersion: apps/v1
kind: Deployment
metadata: { name: orders }
spec:
  template:
    spec:
      ${pod}
      containers:
        - name: app
          image: ${image}
          ${container}
`;
}
