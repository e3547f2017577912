// Services that answer at once and do the work afterwards. Each drain suits one piece of work; not all suit many.

/** `accept(item)` takes the work on, `drain()` runs once the server has closed, and `send(items)` is the outside call. */
export function loadedService(body: string): string {
  return `import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';

async function send(items) {
  await fetch(new URL('/orders', process.env.UPSTREAM_URL), { method: 'POST', body: JSON.stringify(items) });
  for (const item of items) console.log('sent');
}
${body}
const server = createServer((request, response) => {
  console.log('accepted');
  accept(request.url);
  response.writeHead(202).end();
}).listen(0, '127.0.0.1', () => console.log('ready ' + server.address().port));

process.once('SIGTERM', async () => {
  console.log('stopping');
  setTimeout(() => {
    console.error('Timed out');
    process.exit(1);
  }, 3000).unref();
  await new Promise((resolve) => server.close(resolve));
  await drain();
  process.exit(0);
});
`;
}

const POOL = `const queue = [];
const running = new Set();
function pump() {
  while (running.size < 2 && queue.length > 0) {
    const job = send([queue.shift()]).finally(() => {
      running.delete(job);
      pump();
    });
    running.add(job);
  }
}
function accept(item) {
  queue.push(item);
  pump();
}`;

const BATCHES = `const buffer = [];
const accept = (item) => buffer.push(item);
const flush = async () => {
  if (buffer.length > 0) await send(buffer.splice(0, 3));
};
let flushing;
const timer = setInterval(() => (flushing ??= flush().finally(() => (flushing = undefined))), 60_000);`;

const FULL_BATCH = `let batch = [];
const sending = new Set();
function flush() {
  const full = batch;
  batch = [];
  const job = send(full).finally(() => sending.delete(job));
  sending.add(job);
}
function accept(item) {
  batch.push(item);
  if (batch.length >= 3) flush();
}`;

/** Ways to keep work for a periodic `flush()`, in none of which a job first takes it from a queue. */
const KEPT: Record<string, string> = {
  'a dirty flag': `const state = new Map();
let isDirty = false;
function accept(item) { state.set(state.size, item); isDirty = true; }
async function flush() { if (!isDirty) return; isDirty = false; await send([...state.values()]); }`,
  'a sum': `let owed = 0;
const accept = () => owed++;
async function flush() { const count = owed; owed = 0; if (count > 0) await send(Array.from({ length: count })); }`,
  'a plain object': `let byId = {};
function accept(item) { byId[item + Math.random()] = item; }
async function flush() { const all = byId; byId = {}; await send(Object.values(all)); }`,
  'a log with an offset': `const log = [];
let offset = 0;
const accept = (item) => log.push(item);
async function flush() { const end = log.length; if (offset < end) await send(log.slice(offset, end)); offset = end; }`,
  'a list that is sent before it is emptied': `const list = [];
const accept = (item) => list.push(item);
async function flush() { const batch = list.slice(); if (batch.length > 0) await send(batch); list.splice(0, batch.length); }`,
  'records with a status': `const orders = [];
const accept = (item) => orders.push({ item, isSent: false });
async function flush() { for (const order of orders) if (!order.isSent) { order.isSent = true; await send([order.item]); } }`,
};

const PERIODIC = `let flushing;
const timer = setInterval(() => { flushing = flush(); }, 60_000);
const settle = () => { clearInterval(timer); return flushing; };`;

const TRACKED = `const running = new Set();
function track(work) {
  const job = work.finally(() => running.delete(job));
  running.add(job);
}
async function settle() { while (running.size > 0) await Promise.allSettled([...running]); }`;

const RETRY_LIST = `const failed = [];
const accept = (item) => track(send([item]).catch(() => failed.push(item)));
const resend = () => Promise.all(failed.splice(0).map((item) => send([item]).catch(console.error)));
const timer = setInterval(() => track(resend()), 60_000);`;

/** Each is sound for as long as no call fails. */
const RETRYING = {
  'a retry on a timer that nothing tracks': {
    loses: true,
    body: `function accept(item) { track(send([item]).catch(() => { setTimeout(() => accept(item), 1500); })); }
const drain = settle;`,
  },
  'a retry that is part of the tracked work': {
    loses: false,
    body: `async function deliver(item) {
  try { await send([item]); } catch { await sleep(200); await deliver(item); }
}
const accept = (item) => track(deliver(item));
const drain = settle;`,
  },
  'calls side by side, of which one fails and none is made again': {
    loses: false,
    body: `const note = () => fetch(process.env.UPSTREAM_URL, { method: 'POST' });
async function deliver() {
  try { await Promise.all([note(), note()]); } catch (error) { console.error(error); }
  console.log('sent');
}
const accept = () => track(deliver());
const drain = settle;`,
  },
  'a list of failed items that only a timer sends again': {
    loses: true,
    body: `${RETRY_LIST}\nasync function drain() { clearInterval(timer); await settle(); }`,
  },
  'a list of failed items that the shutdown sends again': {
    loses: false,
    body: `${RETRY_LIST}\nasync function drain() { clearInterval(timer); await settle(); await resend(); }`,
  },
};

const SAVED = `import { appendFileSync } from 'node:fs';
const buffer = [];
function save() {
  const items = buffer.splice(0);
  if (items.length > 0) appendFileSync('orders.log', items.join());
  for (const item of items) console.log('sent');
}`;
const SAVED_LATER = {
  'by an interval': `${SAVED}\nsetInterval(save, 60_000);\nconst accept = (item) => buffer.push(item);`,
  'once requests pause': `${SAVED}
let timer;
function accept(item) { buffer.push(item); clearTimeout(timer); timer = setTimeout(save, 2000); }`,
};

const SOCKET = `import { createSocket } from 'node:dgram';
${TRACKED}
const socket = createSocket('udp4');
socket.on('message', (message) => track(send([String(message)])));
socket.bind(0, '127.0.0.1');
const accept = (item) => void socket.send(item, socket.address().port, '127.0.0.1');`;

const CHILD = `import { spawn } from 'node:child_process';
${TRACKED}
const convert = () => new Promise((resolve) => spawn('sleep', ['1']).on('close', resolve));
const accept = (item) => track(convert().then(() => send([item])));`;

export const LOADED: Record<string, { loses: boolean; body: string; failingCalls?: number }> = {
  ...Object.fromEntries(
    Object.entries(RETRYING).map(([name, { loses, body }]) => [
      name,
      { loses, body: `${TRACKED}\n${body}`, failingCalls: 7 },
    ]),
  ),
  ...Object.fromEntries(
    Object.entries(KEPT).flatMap(([name, kept]) => [
      [`${name}, with no last flush`, { loses: true, body: `${kept}\n${PERIODIC}\nconst drain = settle;` }],
      [
        `${name}, with a last flush`,
        { loses: false, body: `${kept}\n${PERIODIC}\nasync function drain() { await settle(); await flush(); }` },
      ],
    ]),
  ),
  ...Object.fromEntries(
    Object.entries(SAVED_LATER).flatMap(([name, saved]) => [
      [`a file that is written ${name}, and not at the end`, { loses: true, body: `${saved}\nfunction drain() {}` }],
      [`a file that is written ${name}, and at the end`, { loses: false, body: `${saved}\nconst drain = save;` }],
      [
        `a file that is written ${name}, and on 'exit'`,
        { loses: false, body: `${saved}\nprocess.on('exit', save);\nfunction drain() {}` },
      ],
    ]),
  ),
  'a buffer that a timer sends, and the shutdown writes to a file': {
    loses: false,
    body: `${SAVED}
let sending;
const timer = setInterval(() => { sending = send(buffer.splice(0)); }, 60_000);
const accept = (item) => buffer.push(item);
async function drain() { clearInterval(timer); await sending; save(); }`,
  },
  "a socket's listener that nothing waits for": { loses: true, body: `${SOCKET}\nfunction drain() {}` },
  "a socket's listener whose work is awaited": {
    loses: false,
    body: `${SOCKET}\nasync function drain() { await sleep(100); await settle(); }`,
  },
  'work that waits for a child, and is not awaited': { loses: true, body: `${CHILD}\nfunction drain() {}` },
  'work that waits for a child, and is awaited': { loses: false, body: `${CHILD}\nconst drain = settle;` },
  'a buffer that the shutdown sends without emptying it': {
    loses: false,
    body: `${BATCHES}\nasync function drain() { clearInterval(timer); await flushing; if (buffer.length > 0) await send(buffer); }`,
  },
  'a flag that the shutdown polls until the timer has cleared it': {
    loses: false,
    body: `${KEPT['a dirty flag']}
let active = 0;
const timer = setInterval(() => { active++; flush().finally(() => active--); }, 1000);
async function drain() { while (isDirty || active > 0) await sleep(20); clearInterval(timer); }`,
  },
  'a pool whose running jobs are awaited once': {
    loses: true,
    body: `${POOL}\nconst drain = () => Promise.allSettled([...running]);`,
  },
  'a pool that is awaited until it is idle': {
    loses: false,
    body: `${POOL}\nasync function drain() { while (running.size > 0) await Promise.allSettled([...running]); }`,
  },
  'a buffer of which one batch is flushed': {
    loses: true,
    body: `${BATCHES}\nasync function drain() { clearInterval(timer); await flushing; await flush(); }`,
  },
  'a buffer that is flushed until it is empty': {
    loses: false,
    body: `${BATCHES}\nasync function drain() { clearInterval(timer); await flushing; while (buffer.length > 0) await flush(); }`,
  },
  'a last batch that never fills': {
    loses: true,
    body: `${FULL_BATCH}\nconst drain = () => Promise.allSettled(sending);`,
  },
  'a last batch that is sent, while a full one is let go': {
    loses: true,
    body: `${FULL_BATCH.replace('sending.add(job);', '')}\nasync function drain() { batch.length > 0 && void send(batch); }`,
  },
  'a last batch that is sent and awaited with the full ones': {
    loses: false,
    body: `${FULL_BATCH}\nasync function drain() { if (batch.length > 0) flush(); await Promise.allSettled(sending); }`,
  },
  'a list of recent items, which only forgets': {
    loses: false,
    body: `const recent = [];
let active = 0;
function accept(item) {
  recent.push(item);
  if (recent.length > 3) recent.shift();
  active++;
  send([item]).finally(() => active--);
}
async function drain() { while (active > 0) await sleep(20); }`,
  },
};
