import { ownNodeOf, placeOf } from '../src/source/site.js';
import { quote, type Check } from './rule.js';

/** The report is made at the intake that is likeliest to be what the service is for. */
const KINDS = ['server', 'puller', 'loop', 'timer'];

export const handleStopSignal: Check = {
  name: 'handle-stop-signal',
  description: 'Require a service to handle the signal that its platform sends',
  preset: 'recommended',
  messages: {
    noHandler:
      '{{platform}} stops this service with {{signal}}, but nothing listens for it, so at each deploy {{effect}}. Add a {{signal}} handler that drains it.',
    otherSignal:
      '{{platform}} stops this service with {{signal}}, but it listens only for {{heard}}, so at each deploy {{effect}}. Listen for {{signal}} too.',
    onlyWorkers:
      "{{platform}} sends {{signal}} to the cluster's primary, but only its workers listen for it, so at each deploy {{effect}}. Have the primary pass the signal on and wait for them.",
    hooksOff:
      '{{platform}} stops this service with {{signal}}, but its shutdown hooks are not enabled, so none runs: at each deploy {{effect}}. Call `app.enableShutdownHooks()`.',
  },

  inService({ deployment, signal, intakes, signals, onlyWorkersListen, unseenListener, hasIdleHooks, idleHandler }) {
    const intake = KINDS.flatMap((kind) => intakes.filter((one) => one.kind === kind))[0];
    // Where the work is out of sight, a handler that the platform never runs shows that there is some.
    const site = intake?.site ?? (deployment && idleHandler);
    if (!signal || !site || signals.has(signal) || unseenListener) return [];
    const heard = [...signals].filter((other) => other === 'SIGINT' || other === 'SIGTERM');
    const deaf = hasIdleHooks ? 'hooksOff' : 'noHandler';
    const unheard = heard.length > 0 ? 'otherSignal' : deaf;
    const wait = deployment?.isProcessOne ? 'Node, as process 1, runs on until it is killed, and then ' : '';
    const data = {
      platform: deployment?.sender ?? 'A platform',
      signal,
      heard: heard.join(' and '),
      effect: wait + (intake ? `the work of ${quote(site)} is cut off` : 'its shutdown is skipped'),
    };
    return [
      { messageId: onlyWorkersListen ? 'onlyWorkers' : unheard, data, at: placeOf(ownNodeOf(site) ?? site.node), site },
    ];
  },
};
