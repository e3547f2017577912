import { placeOf } from '../src/source/site.js';
import { quote, type Check } from './rule.js';

export const handleStopSignal: Check = {
  name: 'handle-stop-signal',
  description: 'Require a deployed service to handle the signal that its platform sends',
  preset: 'recommended',
  messages: {
    noHandler:
      '{{platform}} stops this service with {{signal}}, but nothing listens for it, so at each deploy the work of {{intake}} is cut off. Add a {{signal}} handler that drains it.',
    otherSignal:
      '{{platform}} stops this service with {{signal}}, but it listens only for {{heard}}, so at each deploy the work of {{intake}} is cut off. Listen for {{signal}} too.',
    hooksOff:
      '{{platform}} stops this service with {{signal}}, but its shutdown hooks are not enabled, so none runs and the work of {{intake}} is cut off. Call `app.enableShutdownHooks()`.',
  },

  inService({ deployment: { platform, signal }, intakes, signals, mayListenUnseen, hasIdleHooks }) {
    const intake =
      intakes.find(({ kind }) => kind === 'server' || kind === 'puller') ?? intakes.find(({ kind }) => kind === 'loop');
    if (!signal || !intake || signals.has(signal) || mayListenUnseen) return [];
    const heard = [...signals].filter((other) => other === 'SIGINT' || other === 'SIGTERM');
    const deaf = hasIdleHooks ? 'hooksOff' : 'noHandler';
    const messageId = heard.length > 0 ? 'otherSignal' : deaf;
    return [
      {
        messageId,
        data: { platform, signal, heard: heard.join(' and '), intake: quote(intake.site) },
        at: placeOf(intake.site.node),
      },
    ];
  },
};
