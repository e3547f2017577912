import type { Library } from '../library.js';
import { aliases, CLOSES_AT_ONCE, each } from '../phrases.js';

const CLIENTS = { s3: 'S3Client', sqs: 'SQSClient', sns: 'SNSClient', dynamodb: 'DynamoDBClient' };

export const awsSdk: Library = {
  name: 'AWS SDK clients',
  category: 'resource',
  packages: Object.keys(CLIENTS).map((service) => `@aws-sdk/client-${service}`),
  describes: '3.1193.0',
  summary: '`destroy()` is synchronous: it destroys the sockets, under any running request.',
  exports: each(Object.values(CLIENTS), { makes: 'Client' }),
  kinds: {
    Client: { role: 'resource', members: { destroy: CLOSES_AT_ONCE } },
    ...aliases('Client', Object.values(CLIENTS)),
  },
};
