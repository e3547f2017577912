/** Sorts what an inquiry finds by the program that it belongs to. */
import type { Gap } from '../source/place.js';
import type { Shutdown } from '../timeline/shutdown.js';
import type { Process } from './process.js';
import type { Roles } from './roles.js';

/** An entry file, or one of its subcommands. */
export interface Program {
  readonly id: string;
  readonly entry: string;
  readonly subcommand: string | undefined;
  /** Every start of it. */
  readonly processes: Set<Process>;
  /** By the handler's id and the configuration. One that `isAlone` was rehearsed without the program's others. */
  readonly shutdowns: Map<string, { readonly id: string; readonly shutdown: Shutdown; readonly isAlone: boolean }>;
  readonly gaps: Gap[];
}

export type Host = Pick<Program, 'entry' | 'subcommand'>;

export class Programs {
  readonly #byEntry = new Map<string, Map<string | undefined, Program>>();

  constructor(private readonly roles: Roles) {}

  /** The program that a process is a start of. One that began in the middle is told its `host`. */
  add(process: Process, host?: Host): Program {
    const { entry, subcommand } = host ?? process;
    const commands = this.#byEntry.get(entry) ?? new Map<string | undefined, Program>();
    this.#byEntry.set(entry, commands);
    const program: Program = commands.get(subcommand) ?? {
      id: JSON.stringify([entry, subcommand]),
      entry,
      subcommand,
      processes: new Set(),
      shutdowns: new Map(),
      gaps: [],
    };
    commands.set(subcommand, program);
    program.processes.add(process);
    return program;
  }

  get all(): Program[] {
    return [...this.#byEntry.values()].flatMap((commands) => [...commands.values()]);
  }

  isTool(program: Program): boolean {
    const others = [...(this.#byEntry.get(program.entry)?.values() ?? [])].filter((one) => one !== program);
    const siblings = program.subcommand === undefined ? [] : others.flatMap(({ processes }) => [...processes]);
    return this.roles.isTool(program.entry, [...program.processes], siblings);
  }
}
