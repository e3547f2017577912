import { onStop, reports, SERVER, silent, testRule } from './tester.js';

const STORE = `${SERVER}
class Store { async close() {} }
const store = new Store();`;

const step = (code, startup = STORE) => onStop(startup, `${code}\nawait closeServer();\nprocess.exit(0);`);

testRule('no-crash-in-shutdown', [
  reports(
    'a name that is not imported',
    /`mongoose` is not defined.*never gets to `server.close/,
    step('await ▸mongoose.disconnect();'),
  ),
  reports('a logger that is not imported', 'skips', step(`▸logger.info('stopping');`)),
  reports('a name from another scope', 'skips', step('clearInterval(▸timer);', `${SERVER} { const timer = 0; }`)),
  reports('a method that the class lacks', /`store` has no method `stop`/, step('await ▸store.stop();')),
  reports(
    'a missing argument',
    /no argument for `store`/,
    step('release();', `${SERVER} function release(store) { ▸store.close(); }`),
  ),
  reports('a callback that is not given', 'skips', step('release();', `${SERVER} function release(done) { ▸done(); }`)),
  reports('the last step', 'crashes', onStop(STORE, 'await closeServer(); ▸store.stop();')),
  reports(
    "Express's app, which is no server",
    /`app` has no method `close`/,
    onStop(`import express from 'express'; const app = express(); app.listen(80);`, '▸app.close(); process.exit(0);'),
  ),
  reports(
    'a method that has lost its object',
    /`this` is `process`/,
    `${SERVER}
    class App { server = server; stop() { ▸this.server.close(); } }
    process.on('SIGTERM', new App().stop);`,
  ),
  reports(
    'a catch that skips the rest',
    'skips',
    onStop(
      STORE,
      'try { ▸store.stop(); await closeServer(); } catch (error) { console.error(error); } process.exit(0);',
    ),
  ),
  silent('a catch after which the steps go on', step('try { await store.stop(); } catch {}')),
  silent('an optional call', step('await store.stop?.();')),
  silent('a name that is tested', step(`if (typeof agent !== 'undefined') agent.close();`)),
  silent(
    'a global that is set elsewhere',
    step('agent.close();', `${SERVER} export const set = (one) => { globalThis.agent = one; };`),
  ),
  silent("a global of Node's", step('Buffer.from("bye");')),
  silent(
    'a method that is added elsewhere',
    step('store.stop();', `${STORE} export const add = (one) => { one.stop = () => {}; };`),
  ),
  silent(
    'a class with an unseen parent',
    step('store.stop();', `import { Base } from 'some-base'; ${STORE.replace('Store {', 'Store extends Base {')}`),
  ),
  silent(
    'an argument with a fallback',
    step('release();', `${SERVER} function release(done) { done ??= () => {}; done(); }`),
  ),
  silent(
    "an argument that a library's call gives",
    onStop(SERVER, `server.on('close', (why) => why.toString()); server.close();`),
  ),
  silent('a variable that unseen code may set', step('client.close();', `${SERVER} let client;`)),
]);
