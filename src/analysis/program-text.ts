import { isOwnCode } from '../source/file-kinds.js';

/** A statement at the left margin that does something: a call, a branch, an `await`, or an import for its effects. */
const ACTS =
  /^((await |void |new |export default )?[\w$.]+\(|[;!]?\(|(if|try|for|while|switch|await)\b|import ['"])|^\S.*(= await |\.listen\(|\bnew \w*Worker\()/m;

/** A Next.js server has no entry file, and one of these stands for it. */
const STANDS_FOR_NEXT = /(^|\/)(instrumentation|_app)\.\w+$/;

/** A file that `fastify start` runs only exports a plugin. */
const MAY_BE_PLUGIN = /\.addHook\(|\b[fF]astify/;

/** A text test that a file which only declares and exports things fails. `relative` is its path from the root. */
export function mayBeProgram(relative: string, text: string): boolean {
  return isOwnCode(relative) && (ACTS.test(text) || MAY_BE_PLUGIN.test(text) || STANDS_FOR_NEXT.test(relative));
}
