import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

/** How long a call takes once the upstream answers. */
const WORK_MS = 100;
const SLOW_MS = 900;

/**
 * The service that every program's work calls. It holds each call until `answer()`, so the test, not the scheduler,
 * decides that work is in flight at the signal and whether it ever finishes.
 */
export async function startUpstream(slowPath?: string, failingCalls = 0) {
  const held: ServerResponse[] = [];
  let answering = false;
  let calls = 0;
  const reply = (response: ServerResponse) =>
    setTimeout(
      () => response.writeHead(204, { connection: 'close' }).end(),
      response.req.url === slowPath ? SLOW_MS : WORK_MS,
    );
  const server = createServer((_request, response) => {
    calls++;
    if (calls <= failingCalls) response.destroy();
    else if (answering) reply(response);
    else held.push(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    firstCall: once(server, 'request'),
    calls: () => calls,
    async holding(paths: readonly string[]) {
      while (paths.some((path) => !held.some(({ req }) => req.url === path))) await once(server, 'request');
    },
    answer() {
      answering = true;
      held.splice(0).forEach(reply);
    },
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
