// app-root-path, with which a program loads its own files by their path from the package's root.
import path from 'node:path';
import { moduleValue } from '../../interpreter/evaluate/modules.js';
import { likely, Unknown, type Thing } from '../../interpreter/values.js';
import { namespace } from './natives.js';

export function appRoot(): Thing {
  return namespace({
    require: ({ machine, args }) => {
      const { node } = machine.site;
      const given = likely(args[0]);
      if (typeof given !== 'string') return new Unknown();
      const from = path.posix.dirname(node.getSourceFile().fileName);
      return moduleValue(machine, `./${path.posix.relative(from, `${machine.program.home}/${given}`)}`, node, false);
    },
  });
}
