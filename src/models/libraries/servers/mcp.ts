import type { Library } from '../library.js';
import { each, RESOLVES } from '../phrases.js';

export const mcp: Library = {
  name: '@modelcontextprotocol/sdk',
  category: 'server',
  packages: ['index', 'mcp'].map((name) => `@modelcontextprotocol/sdk/server/${name}.js`),
  describes: '1.17.0',
  summary: '`close()` drops the transport and waits for no request.',
  exports: each(['Server', 'McpServer'], { makes: 'Server' }),
  kinds: { Server: { members: each(['connect', 'close'], RESOLVES) }, McpServer: { extends: 'Server' } },
};
