import path from 'node:path';
import type { SignalLoss, WrittenCommand } from '../../src/deployments/deployment.js';
import type { Fix } from '../../src/source/edit.js';
import type { Line } from '../../src/source/place.js';
import type { Remedy, Workspace } from '../rule.js';
import { insertion } from './editing/edits.js';
import { offer, tentative } from './editing/proposal.js';

/** A command may be written a few lines below the key that is reported, as an item of a list or in a block of text. */
const MAX_LINES = 12;

/** A script that needs neither a shell nor the package manager's `PATH`. */
const PLAIN_NODE = /^node( [\w./=@:-]+)+$/;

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

/** Writes a package's script in place of the command that runs it, as a list if that was one. */
function directly({ at, command, script }: Omit<SignalLoss, 'outcome'>, files: Workspace): Fix | undefined {
  const isPlainRun = script && new RegExp(`^\\w+ (run )?${escaped(script.name)}$`).test(command);
  if (!isPlainRun || !PLAIN_NODE.test(script.text)) return undefined;
  const words = script.text.split(' ');
  const list = words.map((word) => `"${word}"`).join(', ');
  const asList = command
    .split(' ')
    .map((word) => `["']${escaped(word)}["']`)
    .join('\\s*,\\s*');
  const found = findFrom(at, `${asList}|(CMD |ENTRYPOINT )?${escaped(command)}(?![\\w:-])`, files);
  if (!found) return undefined;
  const { start, text: old } = found;
  const instruction = /^[A-Z]+ /.exec(old)?.[0];
  const text = instruction ? `${instruction}[${list}]` : (/^["']/.test(old) && list) || script.text;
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
    const { command, script, withoutExec = [] } = loss;
    yield offer(directly(loss, files), 'direct', { command, script: script?.text ?? '' });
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
