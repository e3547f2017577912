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
    onlyWorkers:
      "{{platform}} sends {{signal}} to the cluster's primary, but only its workers listen for it, so at each deploy the work of {{intake}} is cut off. Have the primary pass the signal on and wait for them.",
    hooksOff:
      '{{platform}} stops this service with {{signal}}, but its shutdown hooks are not enabled, so none runs and the work of {{intake}} is cut off. Call `app.enableShutdownHooks()`.',
  },

  inService({ deployment: { sender, signal }, intakes, signals, onlyWorkersListen, mayListenUnseen, hasIdleHooks }) {
    const intake =
      intakes.find(({ kind }) => kind === 'server' || kind === 'puller') ?? intakes.find(({ kind }) => kind === 'loop');
    if (!signal || !intake || signals.has(signal) || mayListenUnseen) return [];
    const heard = [...signals].filter((other) => other === 'SIGINT' || other === 'SIGTERM');
    const deaf = hasIdleHooks ? 'hooksOff' : 'noHandler';
    const unheard = heard.length > 0 ? 'otherSignal' : deaf;
    const messageId = onlyWorkersListen ? 'onlyWorkers' : unheard;
    return [
      {
        messageId,
        data: { platform: sender, signal, heard: heard.join(' and '), intake: quote(intake.site) },
        at: placeOf(intake.site.node),
      },
    ];
  },
};
