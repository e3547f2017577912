import type { Library } from '../library.js';
import { CLOSES_AT_ONCE } from '../phrases.js';

export const clickhouse: Library = {
  name: '@clickhouse/client',
  category: 'resource',
  packages: ['@clickhouse/client'],
  describes: '1.25.0',
  summary: '`close()` destroys the sockets at once, under any running query.',
  exports: { createClient: { makes: 'ClickHouseClient' } },
  kinds: { ClickHouseClient: { role: 'resource', members: { close: { ...CLOSES_AT_ONCE, form: 'promise' } } } },
};
