import { availableParallelism } from 'node:os';
import { MessageChannel, receiveMessageOnPort, Worker, type MessagePort } from 'node:worker_threads';
import type { Settings } from '../settings/settings.js';
import { packagePath } from '../source/package-path.js';
import type { Order } from './scan-thread.js';
import type { Scan } from './scan.js';

/** Fewer files than this are scanned in the time that a thread takes to start. */
const MIN_FILES = 500;

type Scanned = readonly [file: string, scan: Scan | undefined];

function* meet(files: readonly string[], port: MessagePort, worker: Worker): Generator<Scanned> {
  for (let first = 0, last = files.length - 1; first <= last;) {
    const scans = receiveMessageOnPort(port)?.message as Scan[] | undefined;
    if (scans) for (const scan of scans) yield [files[last--] as string, scan];
    else yield [files[first++] as string, undefined];
  }
  void worker.terminate();
}

/**
 * Starts a second thread on the end of a long list of files. Gives each file with that thread's scan or, when none is ready,
 * the next from the start without one. Nothing waits for the thread, so one that fails only leaves more to do here.
 */
export function scanAhead(
  files: readonly string[],
  settingsFor: (file: string) => Settings,
): Iterable<Scanned> | undefined {
  if (files.length < MIN_FILES || availableParallelism() < 2) return undefined;
  const { port1, port2 } = new MessageChannel();
  const workerData: Order = { files: files.map((file) => [file, settingsFor(file)]), port: port2 };
  try {
    const worker = new Worker(packagePath('dist/scan-thread.cjs'), { workerData, transferList: [port2], execArgv: [] });
    worker.on('error', () => undefined).unref();
    return meet(files, port1, worker);
  } catch {
    // Node's permission model can forbid threads.
    return undefined;
  }
}
