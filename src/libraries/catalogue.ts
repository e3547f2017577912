import type { Library } from './library.js';
import { express } from './servers/express.js';
import { fastifyPlugin } from './servers/fastify-plugin.js';
import { fastify } from './servers/fastify.js';
import { hono } from './servers/hono.js';
import { koa } from './servers/koa.js';
import { nodeHttp } from './servers/node-http.js';
import { nodeHttp2 } from './servers/node-http2.js';
import { nodeNet } from './servers/node-net.js';
import { socketIo } from './servers/socket-io.js';
import { ws } from './servers/ws.js';
import { closeWithGrace } from './lifecycle/close-with-grace.js';
import { nestjs } from './lifecycle/nestjs.js';
import { terminus } from './lifecycle/terminus.js';
import { pTimeout } from './timeouts/p-timeout.js';
import { amqplib } from './consumers/amqplib.js';
import { bullmq } from './consumers/bullmq.js';
import { kafkajs } from './consumers/kafkajs.js';
import { pQueue } from './queues/p-queue.js';
import { ioredis } from './resources/ioredis.js';
import { mongoose } from './resources/mongoose.js';
import { pg } from './resources/pg.js';
import { prisma } from './resources/prisma.js';
import { redis } from './resources/redis.js';
import { pino } from './telemetry/pino.js';
import { winston } from './telemetry/winston.js';

export const CATALOGUE: readonly Library[] = [
  express,
  fastifyPlugin,
  fastify,
  hono,
  koa,
  nodeHttp,
  nodeHttp2,
  nodeNet,
  socketIo,
  ws,
  closeWithGrace,
  nestjs,
  terminus,
  pTimeout,
  amqplib,
  bullmq,
  kafkajs,
  pQueue,
  ioredis,
  mongoose,
  pg,
  prisma,
  redis,
  pino,
  winston,
];
