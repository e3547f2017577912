import { expect, it } from 'vitest';
import { inProject } from '../runtime/support/product.js';
import { stopProgram, UNDER_LOAD } from '../runtime/support/stop.js';

const BUDGET_MS = 2000;
const DELAY_MS = 700;
const SERVERS = ['express', 'fastify', 'nestjs'];

/** Sends a recipe real signals. `prepare` gives it what it needs to have work in flight. */
export function proveRecipe(name: string, prepare = async () => ({})) {
  async function stop(scenario) {
    const times = { SHUTDOWN_BUDGET_MS: String(BUDGET_MS), SHUTDOWN_DELAY_MS: String(DELAY_MS) };
    const env = { PORT: '0', HOST: '127.0.0.1', ...times, ...(await prepare()) };
    return stopProgram(inProject(`fixtures/recipes/${name}`), { ...scenario, env });
  }

  it('finishes its work and exits 0, even if the signal comes twice', async () => {
    const stopped = await stop({ work: 'clean', secondSignal: true });
    expect(stopped, stopped.output).toMatchObject({ ending: 'exits', status: 0, callsAfterSignal: 0 });
    expect(stopped.output).toBe('stopping\nshutdown complete\n');
    expect(stopped.responseStatus).toBe(SERVERS.includes(name) ? 200 : undefined);
  });

  it.runIf(SERVERS.includes(name))('answers a request that is routed after the signal', UNDER_LOAD, async () => {
    const stopped = await stop({ work: 'clean', lateRequest: true });
    expect(stopped, stopped.output).toMatchObject({ status: 0, responseStatus: 200, lateStatus: 200 });
  });

  it('names stuck work and exits 1 at its budget', async () => {
    const stopped = await stop({ work: 'stuck' });
    expect(stopped, stopped.output).toMatchObject({ ending: 'exits', status: 1 });
    expect(stopped.output).toMatch(/^stopping\ndrain timed out \{ abandoned: \[ \S+ \] \}\n$/);
  });
}
