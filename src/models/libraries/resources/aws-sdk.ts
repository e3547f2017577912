import type { Library } from '../library.js';
import { aliases, CLOSES_AT_ONCE, each } from '../phrases.js';

const CLIENTS = { s3: 'S3Client', sqs: 'SQSClient', sns: 'SNSClient', dynamodb: 'DynamoDBClient' };

/** Each client has a subclass with a method for each command. */
const CLASSES = Object.values(CLIENTS).flatMap((name) => [name, name.replace('Client', '')]);

export const awsSdk: Library = {
  name: 'AWS SDK clients',
  category: 'resource',
  packages: Object.keys(CLIENTS).map((service) => `@aws-sdk/client-${service}`),
  describes: '3.1193.0',
  summary: '`destroy()` is synchronous: it destroys the sockets, under any running request.',
  exports: each(CLASSES, { makes: 'Client' }),
  kinds: {
    Client: { role: 'resource', members: { destroy: CLOSES_AT_ONCE } },
    ...aliases('Client', CLASSES),
  },
};
