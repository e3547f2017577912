import type { Deployment, Deployments } from '../deployments/index.js';
import type { Settings } from '../settings/settings.js';
import type { Project } from '../startup/project.js';
import type { GraceSource } from '../timeline/shutdown.js';
import { graceOf } from './grace.js';
import { stopTimeOf } from './platform.js';
import type { Process } from './process.js';
import type { Processes } from './processes.js';

export type SettingsFor = (file: string) => Settings;

/** What has been worked out under one set of settings. */
export interface Knowledge {
  readonly deployments: Deployments;
  readonly processes: Processes;
}

/** What one request can look up, each under the settings of the file that it is about. */
export class Facts {
  constructor(
    readonly project: Project,
    readonly settingsFor: SettingsFor,
    readonly know: (settings: Settings) => Knowledge,
  ) {}

  processAt(entry: string): Process {
    return this.know(this.settingsFor(entry)).processes.at(entry);
  }

  graceOf(running: readonly Deployment[], all: readonly Deployment[], settings: Settings): GraceSource | undefined {
    const timeOf = (entry: string): number => stopTimeOf(this.processAt(entry), settings);
    return graceOf(running, { all, settings, root: this.project.repository.root, timeOf });
  }
}
