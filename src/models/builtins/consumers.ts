// `node:stream/consumers`, by which a request's body is read.
import { settledUnknown, Unknown, type Behaviour, type Thing } from '../../interpreter/values.js';
import { outsideCall, outsideWait } from '../../shutdown/waits.js';
import { READS_BODY } from '../../shutdown/work/piece.js';
import { namespace } from './natives.js';

const read: Behaviour = ({ machine }) =>
  machine.isShuttingDown
    ? outsideWait(machine, { kind: 'call', by: 'unknown', isAwaited: false }, settledUnknown())
    : outsideCall(machine, new Unknown({ isSettled: true, isForeign: true }), machine.site, READS_BODY);

export function streamConsumers(): Thing {
  return namespace({ json: read, text: read, buffer: read, arrayBuffer: read, blob: read });
}
