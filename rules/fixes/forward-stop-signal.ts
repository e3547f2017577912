import path from 'node:path';
import type { SignalLoss, WrittenCommand } from '../../src/deployments/deployment.js';
import type { Fix } from '../../src/source/edit.js';
import type { Line } from '../../src/source/place.js';
import type { Remedy, Workspace } from '../rule.js';
import { insertion } from './editing/edits.js';
import { offer, tentative } from './editing/proposal.js';

/** A command may be written a few lines below the key that is reported, as an item of a list or in a block of text. */
const MAX_LINES = 12;

/** A command that needs no shell, and starts Node or a loader that passes the signal on. */
const PLAIN_RUN = /^(node|tsx|ts-node)( [\w./=@:-]+)+$/;

function escaped(text: string): string {
  return text.replace(/[^\w\s]/g, '\\$&');
}

/** The first match from a line on, with its offset in the file. */
function findFrom(
  { file, line }: Line,
  pattern: string,
  files: Workspace,
): { start: number; text: string } | undefined {
  const lines = files.textOf(file)?.split('\n') ?? [];
  const offset = lines.slice(0, line - 1).reduce((sum, above) => sum + above.length + 1, 0);
  const match = new RegExp(pattern).exec(lines.slice(line - 1, line + MAX_LINES).join('\n'));
  return match ? { start: offset + match.index, text: match[0] } : undefined;
}

function withExec(command: WrittenCommand, files: Workspace): Fix | undefined {
  const spellings = [command.text, JSON.stringify(command.text).slice(1, -1)].map(escaped);
  const found = findFrom(command, `(?<![\\w./-])(${spellings.join('|')})`, files);
  return found && command.text ? { file: command.file, edits: [insertion(found.start, 'exec ')] } : undefined;
}

/** What a package manager would run, as it is written without the manager's `PATH`. */
function plainFormOf({ command, script }: Omit<SignalLoss, 'outcome'>): string | undefined {
  const isScriptRun = script && new RegExp(`^\\w+ (run )?${escaped(script.name)}$`).test(command);
  const text = isScriptRun ? script.text : /^npx (.+)/.exec(command)?.[1];
  if (!text || !PLAIN_RUN.test(text)) return undefined;
  return text.startsWith('node ') ? text : `node_modules/.bin/${text}`;
}

/** Writes that form in place of the command, as a list if that was one. */
function directly({ at, command }: Omit<SignalLoss, 'outcome'>, plain: string, files: Workspace): Fix | undefined {
  const words = plain.split(' ');
  const list = words.map((word) => `"${word}"`).join(', ');
  const asList = command
    .split(' ')
    .map((word) => `["']${escaped(word)}["']`)
    .join('\\s*,\\s*');
  const found = findFrom(at, `${asList}|(CMD |ENTRYPOINT )?${escaped(command)}(?![\\w:-])`, files);
  if (!found) return undefined;
  const { start, text: old } = found;
  const instruction = /^[A-Z]+ /.exec(old)?.[0];
  const text = instruction ? `${instruction}[${list}]` : (/^["']/.test(old) && list) || plain;
  return { file: at.file, edits: [{ start, end: start + old.length, text }] };
}

export const forwardStopSignal: Remedy = {
  messages: {
    direct: 'Run `{{script}}` in place of `{{command}}`. The variables that the package manager sets will be gone.',
    exec: 'Put `exec` in front of {{commands}}, so that the shell gives way.{{caveat}}',
  },

  *proposeForService(_, { deployment }, files) {
    const loss = deployment?.signalLoss ?? deployment?.signalRepeat;
    if (!loss) return;
    const { command, withoutExec = [] } = loss;
    const script = plainFormOf(loss);
    const direct = script ? offer(directly(loss, script, files), 'direct', { command, script }) : undefined;
    // The image may keep its packages in another folder.
    yield script?.startsWith('node ') ? direct : tentative(direct);
    const names = withoutExec.map(({ file, text }) => `\`${text.split(/\s/)[0]}\` in ${path.basename(file)}`);
    const isInPackage = withoutExec.some(({ file }) => file.endsWith('/package.json'));
    const proposal = offer(
      withoutExec.map((one) => withExec(one, files)),
      'exec',
      {
        commands: new Intl.ListFormat('en-GB').format(names),
        caveat: isInPackage ? " The script will no longer run under Windows' cmd.exe." : '',
      },
    );
    yield withoutExec.length === 1 ? proposal : tentative(proposal);
  },
};
