import { once } from 'node:events';
import { get } from 'node:http';
import WebSocket from 'ws';

export interface Client {
  /** Settles when a long-lived client is accepted. A plain request has none: its call to the upstream shows it. */
  readonly accepted?: Promise<unknown>;
  /** Hangs up a long-lived client, which is how its work finishes. */
  readonly leave?: () => void;
  /** The response's status, or undefined when the connection was cut first. */
  readonly status: Promise<number | undefined>;
}

function request(port: number): Client {
  return {
    status: new Promise((resolve) => {
      // Without an agent the connection is not kept alive, so it ends with the response.
      get({ host: '127.0.0.1', port, agent: false }, (response) => resolve(response.resume().statusCode)).on(
        'error',
        () => resolve(undefined),
      );
    }),
  };
}

function eventStream(port: number): Client {
  const { status } = request(port);
  return { accepted: status, status };
}

function webSocket(port: number): Client {
  const socket = new WebSocket(`ws://127.0.0.1:${port}`);
  const accepted = once(socket, 'open');
  return { accepted, leave: () => socket.close(), status: accepted.then(() => 101) };
}

/** A Socket.IO client of `/chat`. In its protocol 0 opens the connection and 40 joins a namespace. */
function chatNamespace(port: number): Client {
  const socket = new WebSocket(`ws://127.0.0.1:${port}/socket.io/?EIO=4&transport=websocket`);
  const accepted = once(socket, 'message').then(() => {
    socket.send('40/chat,');
    return once(socket, 'message');
  });
  return { accepted, leave: () => socket.close(), status: accepted.then(() => 101) };
}

/** Seven requests, each sent once the one before is answered. That fills any small pool or batch, and leaves some over. */
function burst(port: number): Client {
  const accepted = (async () => {
    for (let count = 0; count < 7; count++) await request(port).status;
  })();
  return { accepted, status: accepted.then(() => undefined) };
}

export const CLIENTS = { request, eventStream, webSocket, chatNamespace, burst };
