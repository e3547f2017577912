/** The thread that scans files from the end of a list, and posts what it finds. */
import { workerData, type MessagePort } from 'node:worker_threads';
import type { Settings } from '../settings/settings.js';
import { readContent } from '../source/disk.js';
import { scanOf } from './scan.js';

export interface Order {
  readonly files: readonly (readonly [file: string, settings: Settings])[];
  readonly port: MessagePort;
}

const FILES_PER_MESSAGE = 32;

const { files, port } = workerData as Order;
const pending = files.toReversed();
for (let start = 0; start < pending.length; start += FILES_PER_MESSAGE) {
  const batch = pending.slice(start, start + FILES_PER_MESSAGE);
  port.postMessage(batch.map(([file, settings]) => scanOf(readContent(file), settings)));
}
