/** The thread that scans files from the end of a list, and posts what it finds. */
import { workerData, type MessagePort } from 'node:worker_threads';
import type { Settings } from '../settings/settings.js';
import { readContent } from '../source/disk.js';
import { scanOf } from './scan.js';

export interface Order {
  readonly files: readonly string[];
  /** For each file. */
  readonly settings: readonly Settings[];
  readonly port: MessagePort;
}

const FILES_PER_MESSAGE = 32;

const { files, settings, port } = workerData as Order;
const pending = files.map((file, index) => () => scanOf(readContent(file), settings[index] as Settings));
while (pending.length > 0)
  port.postMessage(
    pending
      .splice(-FILES_PER_MESSAGE)
      .reverse()
      .map((scan) => scan()),
  );
