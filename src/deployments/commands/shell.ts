import { parse } from 'unbash';
import type { AndOr, Case, Command, CommandNode, CompoundList, If, PipelineNode, Statement, Word } from 'unbash';
import type { PackageScript, WrittenCommand } from '../deployment.js';
import { lineFinder } from '../formats/lines.js';
import { isKnown, UNKNOWN } from '../formats/tree.js';
import { assignments } from '../formats/words.js';
import type { Shell } from '../ties/site.js';
import { inFolder, through, untied, withEnv, type Context, type Launch, type Role, type ShellStay } from './launch.js';
import { commandWords, prefixVariables, testOutcome, wordValue, type ShellScope } from './shell-words.js';

export interface Script {
  readonly text: string;
  readonly shell: Shell | undefined;
  readonly args: readonly string[];
  /** Undefined for the argument of `sh -c`. */
  readonly file?: string;
  /** A file that exists only in the image. */
  readonly isWritten?: boolean;
  /** The script of a package that the text begins with. */
  readonly origin?: PackageScript;
}

/** Where a command stands: `stay` is undefined for a step that runs to its end before the service starts. */
interface Position {
  readonly stay: ShellStay | undefined;
  readonly isUncertain: boolean;
}

/** Commands that may follow the service in a script without being the service. */
const AFTERTHOUGHT = /^(echo|printf|exit|wait|true|false|:|trap|sleep|tail|p?kill|killall|rm)$/;
const MAX_COMMANDS = 5000;

function isAfterthought(node: Statement['command']): boolean {
  if (node.type === 'BraceGroup') return node.body.commands.every(({ command }) => isAfterthought(command));
  if (node.type !== 'Command') return false;
  // As in `service nginx stop`.
  const stopsHelper = node.args.slice(0, 2).some(({ text }) => /^(--)?stop$/.test(text));
  return !node.name || AFTERTHOUGHT.test(node.name.value) || stopsHelper;
}

/** `exec "$@"`, which does nothing in a script that is given no arguments. */
function runsArguments(node: Statement['command']): boolean {
  if (node.type !== 'Command') return false;
  return /^(exec )?"?\$\{?@\}?"?$/.test([node.name, ...node.args].map((word) => word?.text).join(' '));
}

/** The position of a command after which, or beside which, the shell has more to run. */
function notLast(position: Position): Position {
  return position.stay && position.stay !== 'background' ? { ...position, stay: 'not-last' } : position;
}

/** Walks a script along the branches that its known variables choose, to the commands that keep running. */
class ScriptWalk {
  /** What the script ends in. Several are alternatives. */
  readonly foreground: Launch[][] = [];
  readonly background: Launch[] = [];
  readonly #functions = new Map<string, CommandNode | CompoundList>();
  readonly #lineOf: (offset: number) => number;
  readonly #code: string;
  #locals: ReadonlyMap<string, string> = new Map();
  #args: readonly string[];
  isCutShort = false;
  #steps = 0;

  constructor(
    private readonly script: Script,
    private context: Context,
  ) {
    this.#args = script.args;
    this.#lineOf = lineFinder(script.text);
    this.#code = script.text.replace(/^[ \t]*#.*/gm, '');
  }

  get #scope(): ShellScope {
    return { variables: new Map([...this.context.env, ['PWD', this.context.cwd], ...this.#locals]), args: this.#args };
  }

  /** Each of these returns whether the script has ended in `exec`. An `exit` is taken for a guard that passes. */
  list(statements: readonly Statement[], position: Position): boolean {
    const mayBeMain = ({ command }: Statement): boolean => !isAfterthought(command) && command.type !== 'Function';
    const withArguments = statements.findLastIndex(mayBeMain);
    const withNone = statements.findLastIndex((each) => mayBeMain(each) && !runsArguments(each.command));
    return statements.some(({ command, background }, index) => {
      const main = this.#args.length > 0 ? withArguments : withNone;
      const mainStay = main === statements.length - 1 ? position.stay : position.stay && 'not-last';
      const stay = index === main ? mainStay : undefined;
      return this.#node(command, { ...position, stay: background ? 'background' : stay }) && !background;
    });
  }

  #node(node: PipelineNode | AndOr | CompoundList, position: Position): boolean {
    switch (node.type) {
      case 'Command':
        return this.#command(node, position);
      case 'AndOr':
        return this.#andOr(node, position);
      case 'If':
        return this.#if(node, position);
      case 'Case':
        return this.#case(node, position);
      case 'CompoundList':
        return this.list(node.commands, position);
      case 'BraceGroup':
        return this.#node(node.body, position);
      case 'Redirected':
        return this.#node(node.command, position);
      case 'Pipeline':
        if (node.commands[0]) this.#apart(() => this.#node(node.commands[0]!, notLast(position)));
        return false;
      case 'Subshell':
        this.#apart(() => this.#node(node.body, position));
        return false;
      case 'While':
        this.#node(node.body, { ...notLast(position), isUncertain: true });
        return false;
      case 'Function':
        this.#functions.set(node.name.value, node.body);
        return false;
      default:
        return false;
    }
  }

  /** Runs a part whose changes to the folder and the variables do not last. */
  #apart(run: () => boolean): boolean {
    const before = [this.context, this.#locals, this.#args] as const;
    const ended = run();
    [this.context, this.#locals, this.#args] = before;
    return ended;
  }

  #andOr({ commands, operators }: AndOr, position: Position): boolean {
    const firstOr = operators.indexOf('||');
    const upToOr = firstOr < 0 || !isAfterthought(commands.at(-1)!) ? commands : commands.slice(0, firstOr + 1);
    const main = upToOr.findLastIndex((command) => !isAfterthought(command));
    const mainStay = (main === commands.length - 1 ? position : notLast(position)).stay;
    let isUncertain = position.isUncertain;
    for (const [index, command] of commands.entries()) {
      const stay = index === main ? mainStay : undefined;
      if (this.#node(command, { stay, isUncertain }) && !isUncertain) return true;
      const isTest =
        command.type === 'TestCommand' || (command.type === 'Command' && /^(\[|test)$/.test(command.name?.value ?? ''));
      isUncertain ||= isTest || operators[index] === '||';
    }
    return false;
  }

  #outcome({ commands }: CompoundList): boolean | undefined {
    const test = commands.length === 1 ? commands[0]!.command : undefined;
    if (test?.type === 'TestCommand') {
      const { expression } = test;
      const value = (word: Word): string => wordValue(word, this.#scope);
      if (expression.type === 'TestUnary') return testOutcome([expression.operator, value(expression.operand)]);
      const isPlain = expression.type === 'TestBinary' && !expression.right.text.includes('*');
      return isPlain ? testOutcome([value(expression.left), expression.operator, value(expression.right)]) : undefined;
    }
    const [name, ...words] = test?.type === 'Command' ? commandWords(test, this.#scope) : [];
    if (name === 'test') return testOutcome(words);
    return name === '[' ? testOutcome(words.slice(0, -1)) : undefined;
  }

  /** Walks the branches that may be taken. The script has ended only if it ends in all of them. */
  #branches(
    branches: readonly (readonly [boolean | undefined, CompoundList | undefined])[],
    position: Position,
  ): boolean {
    const certain = branches.findIndex(([outcome]) => outcome === true);
    const possible = branches.slice(0, certain + 1).filter(([outcome]) => outcome !== false);
    const inner = { ...position, isUncertain: position.isUncertain || possible.length > 1 };
    return possible.map(([, body]) => body !== undefined && this.#node(body, inner)).every(Boolean);
  }

  #if(node: If, position: Position): boolean {
    const tested = [node, ...node.elif].map(({ clause, then }) => [this.#outcome(clause), then] as const);
    return this.#branches([...tested, [true, node.else]], position);
  }

  #case({ word, items }: Case, position: Position): boolean {
    const value = wordValue(word, this.#scope);
    const tested = items.map(({ pattern, body }) => {
      if (pattern.some((each) => each.text === '*' || each.value === value)) return [true, body] as const;
      return [isKnown(value) && !pattern.some(({ text }) => /[*?[$]/.test(text)) ? false : undefined, body] as const;
    });
    return this.#branches([...tested, [true, undefined]], position);
  }

  #command(node: Command, position: Position): boolean {
    if (++this.#steps > MAX_COMMANDS) return (this.isCutShort = true);
    const [name, ...args] = commandWords(node, this.#scope);
    // A variable set on one of several possible branches has no one value afterwards.
    const settle = (pairs: [string, string][]): [string, string][] =>
      pairs.map(([key, value]) => [key, position.isUncertain ? UNKNOWN : value]);
    const prefix = prefixVariables(node, this.#scope);
    const body = this.#functions.get(name ?? '');
    if (name === undefined) this.#locals = new Map([...this.#locals, ...settle(prefix)]);
    else if (name === 'export')
      this.context = withEnv(this.context, settle(assignments(args.filter((arg) => arg.includes('=')))));
    else if (name === 'cd') this.context = this.#changeFolder(node, args[0]);
    else if (name === 'shift') this.#args = this.#args.slice(Number(args[0] ?? 1));
    else if (name === 'set') this.#args = args[0] === '--' && !position.isUncertain ? args.slice(1) : this.#args;
    else if (body) return this.#call(name, body, args, position);
    // A script that starts itself again, as another user, comes to the commands after this one.
    else if (node.args.some(({ text }) => /^"?\$0"?$/.test(text))) return false;
    else if (name === 'exec' && args.length > 0) return this.#start(node, args, prefix, position, true);
    else if (position.stay) this.#start(node, [name, ...args], prefix, position, false);
    return false;
  }

  #changeFolder(node: Command, folder: string | undefined): Context {
    const { file } = this.script;
    const [, rest] = /dirname\b[^)`]*[)`]"?([^"$]*)"?$/.exec(node.args[0]?.text ?? '') ?? [];
    if (file && rest !== undefined) return inFolder(this.context, `${file}/..${rest}`);
    return inFolder(this.context, isKnown(folder) ? folder : undefined);
  }

  #call(name: string, body: CommandNode | CompoundList, args: readonly string[], position: Position): boolean {
    const outer = this.#args;
    // Taking the function away while it runs keeps a recursive one from looping.
    this.#functions.delete(name);
    this.#args = args;
    const ended = this.#node(body, position);
    this.#args = outer;
    this.#functions.set(name, body);
    return ended;
  }

  #asWritten({ name, end }: Command): WrittenCommand | undefined {
    const { file, origin, isWritten, text } = this.script;
    if (!name || isWritten) return undefined;
    const command = (origin?.text ?? text).slice(name.pos, end);
    if (file) return { file, line: this.#lineOf(name.pos), text: command };
    if (!origin) return { ...this.context.at, text: command };
    const manifest = this.context.survey.text(origin.file);
    const start = manifest.indexOf(JSON.stringify(origin.name), manifest.indexOf('"scripts"'));
    return { file: origin.file, line: lineFinder(manifest)(start), text: command };
  }

  /** What the shell does with a signal while a command of its own runs. */
  #roleBeside(node: Command, stay: ShellStay): Role {
    const { shell } = this.script;
    const code = this.#code;
    if (!/\btrap\b/.test(code)) {
      const lastCommand = stay === 'last-command' || stay === 'script' ? this.#asWritten(node) : undefined;
      const isRedirected = stay === 'last-command' && node.redirects.length > 0;
      return { kind: 'shell', shell, stay: isRedirected ? 'redirected' : stay, lastCommand };
    }
    const trapsSignal = /(TERM|\b15)\b/.test(code);
    // A trap only runs once the command in the foreground has ended.
    if (stay !== 'background')
      return { kind: 'shell', shell, stay: stay === 'last-command' ? 'not-last' : stay, survives: trapsSignal };
    const waits = code.match(/\bwait\b/g)?.length ?? 0;
    const kills = /\bp?kill\b/.test(code);
    if (kills && waits > 1) return { kind: 'relay' };
    const waitsOnce = kills && /^wait\b/m.test(code) && !/\b(while|until|sleep|for)\b/.test(code);
    return waitsOnce ? { kind: 'shell', shell, stay: 'waits-once' } : { kind: 'unmeasured', name: "the script's trap" };
  }

  #start(
    node: Command,
    words: readonly string[],
    prefix: [string, string][],
    position: Position,
    isExec: boolean,
  ): true {
    const { file, text } = this.script;
    const written = file ? { at: { file, line: this.#lineOf(node.pos) }, command: text.slice(node.pos, node.end) } : {};
    let context = withEnv({ ...this.context, ...written }, prefix);
    if (!isExec || position.stay === 'background') {
      context = through(context, this.#roleBeside(node, position.stay!));
    }
    // A script that only hands on its arguments leaves the blame for what they do with whoever wrote them.
    if (node.args.some((arg) => arg.text.includes('$@')) && words[0] === this.script.args[0])
      context = { ...context, at: this.context.at, command: this.context.command };
    const launches = context.follow(words, context);
    if (position.stay === 'background') this.background.push(...launches);
    else if (launches.length > 0) this.foreground.push(launches);
    return true;
  }
}

/** The Node programs that a shell script leaves running. */
export function followScript(script: Script, context: Context): Launch[] {
  const { commands, errors } = parse(script.text);
  if (errors?.[0]) return untied(`its shell code cannot be parsed (${errors[0].message})`, context);
  const walk = new ScriptWalk(script, context);
  walk.list(commands, { stay: (script.file ?? script.isWritten) ? 'script' : 'last-command', isUncertain: false });
  if (walk.isCutShort) return untied(`its shell code runs more than ${MAX_COMMANDS} commands`, context);
  const own = walk.foreground.filter((launches) => launches.some(({ entry, problem }) => entry ?? problem));
  const outcomes = new Map(own.map((launches) => [launches.map(({ entry }) => entry).join(), launches]));
  if (outcomes.size > 1) {
    const choices = [...walk.background, ...[...outcomes.values()].flat()].filter(
      ({ chain }) => !chain.some(({ kind }) => kind === 'watcher'),
    );
    return untied('its script chooses among several programs at run time', context).map((each) => ({
      ...each,
      choices,
    }));
  }
  return [...walk.background, ...(own.at(-1) ?? walk.foreground.at(-1) ?? [])];
}
