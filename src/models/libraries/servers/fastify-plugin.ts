import type { Library } from '../library.js';
import { each } from '../phrases.js';

export const fastifyPlugin: Library = {
  name: 'fastify-plugin',
  category: 'server',
  packages: ['fastify-plugin'],
  describes: '6.0.1',
  summary: 'Returns the plugin that it is given, whose `onClose` hooks are part of the shutdown.',
  exports: each(['default', 'fastifyPlugin'], { returns: 'arg:0' }),
};
