import type { Library } from './library.js';
import { apolloServer } from './servers/apollo-server.js';
import { bun } from './servers/bun.js';
import { deno } from './servers/deno.js';
import { elysia } from './servers/elysia.js';
import { express } from './servers/express.js';
import { fastifyCli } from './servers/fastify-cli.js';
import { fastifyPlugin } from './servers/fastify-plugin.js';
import { expressWs } from './servers/express-ws.js';
import { fastify } from './servers/fastify.js';
import { graphqlWs } from './servers/graphql-ws.js';
import { grpc } from './servers/grpc.js';
import { hapi } from './servers/hapi.js';
import { hono } from './servers/hono.js';
import { koa } from './servers/koa.js';
import { mcp } from './servers/mcp.js';
import { next } from './servers/next.js';
import { nodeCluster } from './servers/node-cluster.js';
import { nodeHttp } from './servers/node-http.js';
import { nodeHttp2 } from './servers/node-http2.js';
import { nodeNet } from './servers/node-net.js';
import { oak } from './servers/oak.js';
import { restify } from './servers/restify.js';
import { socketIo } from './servers/socket-io.js';
import { trpc } from './servers/trpc.js';
import { ws } from './servers/ws.js';
import { apiToolkit } from './lifecycle/api-toolkit.js';
import { asyncExitHook } from './lifecycle/async-exit-hook.js';
import { closeWithGrace } from './lifecycle/close-with-grace.js';
import { death } from './lifecycle/death.js';
import { effect } from './lifecycle/effect.js';
import { exitHook } from './lifecycle/exit-hook.js';
import { fastifyGracefulShutdown } from './lifecycle/fastify-graceful-shutdown.js';
import { httpGracefulShutdown } from './lifecycle/http-graceful-shutdown.js';
import { httpTerminator } from './lifecycle/http-terminator.js';
import { ladjsGraceful } from './lifecycle/ladjs-graceful.js';
import { lightship } from './lifecycle/lightship.js';
import { lilHttpTerminator } from './lifecycle/lil-http-terminator.js';
import { nestjs } from './lifecycle/nestjs.js';
import { nitro } from './lifecycle/nitro.js';
import { prexit } from './lifecycle/prexit.js';
import { serverDestroy } from './lifecycle/server-destroy.js';
import { signalExit } from './lifecycle/signal-exit.js';
import { stoppable } from './lifecycle/stoppable.js';
import { terminus } from './lifecycle/terminus.js';
import { delay } from './timeouts/delay.js';
import { pEvent } from './timeouts/p-event.js';
import { pTimeout } from './timeouts/p-timeout.js';
import { rxjs } from './timeouts/rxjs.js';
import { agenda } from './consumers/agenda.js';
import { amqpConnectionManager } from './consumers/amqp-connection-manager.js';
import { amqplib } from './consumers/amqplib.js';
import { azureServiceBus } from './consumers/azure-service-bus.js';
import { beeQueue } from './consumers/bee-queue.js';
import { bull } from './consumers/bull.js';
import { bullmq } from './consumers/bullmq.js';
import { confluentKafka } from './consumers/confluent-kafka.js';
import { googlePubsub } from './consumers/google-pubsub.js';
import { grammy } from './consumers/grammy.js';
import { graphileWorker } from './consumers/graphile-worker.js';
import { kafkajs } from './consumers/kafkajs.js';
import { mqtt } from './consumers/mqtt.js';
import { nats } from './consumers/nats.js';
import { nestjsBull } from './consumers/nestjs-bull.js';
import { nestjsBullmq } from './consumers/nestjs-bullmq.js';
import { nodeRdkafka } from './consumers/node-rdkafka.js';
import { pgBoss } from './consumers/pg-boss.js';
import { sqsConsumer } from './consumers/sqs-consumer.js';
import { telegraf } from './consumers/telegraf.js';
import { temporal } from './consumers/temporal.js';
import { asyncMutex } from './queues/async-mutex.js';
import { fastq } from './queues/fastq.js';
import { nodeChildProcess } from './queues/node-child-process.js';
import { nodeWorkerThreads } from './queues/node-worker-threads.js';
import { pLimit } from './queues/p-limit.js';
import { pQueue } from './queues/p-queue.js';
import { piscina } from './queues/piscina.js';
import { cron } from './schedulers/cron.js';
import { croner } from './schedulers/croner.js';
import { nestjsSchedule } from './schedulers/nestjs-schedule.js';
import { nodeCron } from './schedulers/node-cron.js';
import { nodeSchedule } from './schedulers/node-schedule.js';
import { awsSdk } from './resources/aws-sdk.js';
import { clickhouse } from './resources/clickhouse.js';
import { discord } from './resources/discord.js';
import { drizzle } from './resources/drizzle.js';
import { genericPool } from './resources/generic-pool.js';
import { ioredis } from './resources/ioredis.js';
import { knex } from './resources/knex.js';
import { kysely } from './resources/kysely.js';
import { mongodb } from './resources/mongodb.js';
import { mongoose } from './resources/mongoose.js';
import { mysql2Promise } from './resources/mysql2-promise.js';
import { mysql2 } from './resources/mysql2.js';
import { nodeReadline } from './resources/node-readline.js';
import { nodemailer } from './resources/nodemailer.js';
import { pg } from './resources/pg.js';
import { playwright } from './resources/playwright.js';
import { postgres } from './resources/postgres.js';
import { prisma } from './resources/prisma.js';
import { puppeteer } from './resources/puppeteer.js';
import { redis } from './resources/redis.js';
import { sequelize } from './resources/sequelize.js';
import { sqlite } from './resources/sqlite.js';
import { typeorm } from './resources/typeorm.js';
import { undici } from './resources/undici.js';
import { log4js } from './telemetry/log4js.js';
import { opentelemetry } from './telemetry/opentelemetry.js';
import { pino } from './telemetry/pino.js';
import { posthog } from './telemetry/posthog.js';
import { promClient } from './telemetry/prom-client.js';
import { sentry } from './telemetry/sentry.js';
import { winston } from './telemetry/winston.js';

export const CATALOGUE: readonly Library[] = [
  apolloServer,
  bun,
  deno,
  elysia,
  mcp,
  express,
  expressWs,
  fastifyCli,
  fastifyPlugin,
  fastify,
  graphqlWs,
  grpc,
  hapi,
  hono,
  koa,
  next,
  nodeCluster,
  nodeHttp,
  nodeHttp2,
  nodeNet,
  oak,
  restify,
  socketIo,
  trpc,
  ws,
  apiToolkit,
  asyncExitHook,
  closeWithGrace,
  death,
  effect,
  exitHook,
  fastifyGracefulShutdown,
  httpGracefulShutdown,
  httpTerminator,
  ladjsGraceful,
  lightship,
  lilHttpTerminator,
  nestjs,
  nitro,
  prexit,
  serverDestroy,
  signalExit,
  stoppable,
  terminus,
  delay,
  pEvent,
  pTimeout,
  rxjs,
  agenda,
  amqpConnectionManager,
  amqplib,
  azureServiceBus,
  beeQueue,
  bull,
  bullmq,
  confluentKafka,
  googlePubsub,
  grammy,
  graphileWorker,
  kafkajs,
  mqtt,
  nats,
  nestjsBull,
  nestjsBullmq,
  nodeRdkafka,
  pgBoss,
  sqsConsumer,
  telegraf,
  temporal,
  asyncMutex,
  fastq,
  nodeChildProcess,
  nodeWorkerThreads,
  pLimit,
  pQueue,
  piscina,
  cron,
  croner,
  nestjsSchedule,
  nodeCron,
  nodeSchedule,
  awsSdk,
  clickhouse,
  discord,
  drizzle,
  genericPool,
  ioredis,
  knex,
  kysely,
  mongodb,
  mongoose,
  mysql2Promise,
  mysql2,
  nodeReadline,
  nodemailer,
  pg,
  playwright,
  postgres,
  prisma,
  puppeteer,
  redis,
  sequelize,
  sqlite,
  typeorm,
  undici,
  log4js,
  opentelemetry,
  pino,
  posthog,
  promClient,
  sentry,
  winston,
];
