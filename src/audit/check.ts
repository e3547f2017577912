import path from 'node:path';
import { RULES } from '../../rules/index.js';
import { severityIn, type Rule } from '../../rules/rule.js';
import { findingsOf, merged } from '../analysis/findings.js';
import { asJob } from '../analysis/remedies.js';
import { gateFor, type Gate } from '../analysis/gate/gate.js';
import type { Analysis, Finding, HandlerSummary, OpenGap, ServiceSummary } from '../analysis/report.js';
import { isIgnored, type Config } from '../settings/config.js';
import type { RuleSetting } from '../settings/schema.js';
import type { Settings } from '../settings/settings.js';
import { isInside } from '../source/paths.js';
import type { Line, Place } from '../source/place.js';
import { codeAt, identityOf } from '../settings/baseline.js';
import { type Checked, type Problem } from './result.js';
import type { Scope, Unit } from './scope.js';
import { sortBy } from './sort.js';
import { isSilenced, suppressionOf } from '../analysis/suppressions.js';

export type OnProgress = (done: number, total: number) => void;

function settingOf(rule: Rule, config: Config): RuleSetting {
  const { severity = severityIn(config.preset, rule), options = {} } = config.rules[rule.name] ?? {};
  const chosen = Object.entries(rule.options).map(([name, option]) => [name, options[name] ?? option.default] as const);
  return { severity, options: Object.fromEntries(chosen) };
}

/** A deployment check names only a line, so its range is that line's text. */
function wholeLine({ file, line }: Line, source: string): Place {
  const lines = source.split('\n', line);
  const text = lines[line - 1] ?? '';
  const indent = Math.max(0, text.search(/\S/));
  const start = lines.slice(0, line - 1).reduce((offset, above) => offset + above.length + 1, indent);
  const { length } = text.trim();
  return { file, line, column: indent + 1, endLine: line, endColumn: indent + length + 1, start, end: start + length };
}

function toProblem(finding: Finding, severity: Problem['severity'], unit: Unit): Problem {
  const source = unit.repository.read(finding.place.file).text ?? '';
  const place = finding.place.end > finding.place.start ? finding.place : wholeLine(finding.place, source);
  const code = codeAt(place, source);
  const suppression = suppressionOf(finding, unit.repository);
  return { ...finding, place, severity, source, code, occurrence: 0, suppression };
}

/** As in ESLint, the settings that count for a finding are those of the file where its path begins. */
function problemsOf(rule: Rule, analysis: Analysis, unit: Unit, configs: ReadonlySet<Config>, gate: Gate): Problem[] {
  const configOf = (finding: Finding): Config => unit.projects.ofFile((finding.trace[0] ?? finding).place.file).config;
  const wanted = [...configs].map((config) => settingOf(rule, config)).filter(({ severity }) => severity !== 'off');
  const distinct = new Map(wanted.map(({ options }) => [JSON.stringify(options), options]));
  return [...distinct].flatMap(([key, options]) =>
    findingsOf(analysis, rule, options, gate).flatMap((finding) => {
      const { severity, options: own } = settingOf(rule, configOf(finding));
      // Its own file has other options, and the pass with those decides.
      const isForAnotherPass = JSON.stringify(own) !== key && distinct.has(JSON.stringify(own));
      return severity === 'off' || isForAnotherPass ? [] : [toProblem(finding, severity, unit)];
    }),
  );
}

/** A comment on one way to a fault does not hide the others. */
function onePerFault(problems: readonly Problem[]): Problem[] {
  const inOrder = (some: readonly Problem[]): Problem[] =>
    sortBy(some, ({ place, rule, handler }) => [place.file, place.line, place.column, rule, handler ?? '']);
  const groups = [false, true].map((isSilent) => problems.filter(({ suppression }) => !!suppression === isSilent));
  return inOrder(groups.flatMap((group) => merged(inOrder(group))));
}

function numberRepeats(problems: readonly Problem[]): Problem[] {
  const counts = new Map<string, number>();
  return problems.map((problem) => {
    const identity = identityOf(problem.rule, problem.place.file, problem.code);
    const occurrence = counts.get(identity) ?? 0;
    counts.set(identity, occurrence + 1);
    return { ...problem, occurrence };
  });
}

/** Runs the engine and the enabled rules over every file of the scope. */
export function check({ units, base, targets }: Scope, isFixing: boolean, onProgress?: OnProgress): Checked {
  const rules = new Set<Rule>();
  const handlers: HandlerSummary[] = [];
  const problems: Problem[] = [];
  const services: ServiceSummary[] = [];
  const tools: string[] = [];
  const gaps: OpenGap[] = [];
  const silencedGaps: OpenGap[] = [];

  for (const unit of units) {
    const configOf = (file: string): Config => unit.projects.ofFile(file).config;
    const isKept = ({ file }: { file: string }): boolean => !isIgnored(configOf(file), file);
    // An id is only unique within its repository.
    const prefix = units.length > 1 ? `${path.posix.relative(base, unit.repository.root) || '.'}:` : '';
    const named = (id: string): string => prefix + id;
    const files = [...unit.files].sort();
    const configs = new Set(files.map(configOf));
    const settingsFor = (file: string): Settings => configOf(file).settings;
    const analysis = unit.analyser.analyse({ files, settingsFor, onProgress });
    const gate = gateFor({
      ...unit,
      isFixing,
      settingsFor,
      optionsFor: (rule, file) => settingOf(rule, configOf(file)).options,
      isOn: (rule, file) => settingOf(rule, configOf(file)).severity !== 'off',
    });

    for (const rule of RULES) {
      if ([...configs].some((config) => settingOf(rule, config).severity !== 'off')) rules.add(rule);
      for (const problem of problemsOf(rule, analysis, unit, configs, gate)) {
        if (isKept(problem.place))
          problems.push({
            ...problem,
            handler: problem.handler && named(problem.handler),
            handlers: problem.handlers.map(named),
          });
      }
    }
    for (const handler of analysis.handlers()) handlers.push({ ...handler, id: named(handler.id) });
    const answers = analysis.answers();
    for (const service of answers.services) services.push({ ...service, handlers: service.handlers.map(named) });
    tools.push(...answers.tools.filter((file) => unit.files.has(file)));
    const unreadable = unit.repository.gaps.filter(({ file }) => targets.some((target) => isInside(target, file)));
    for (const gap of [...answers.gaps, ...unreadable.map((one) => asJob(one, []))].filter(isKept))
      (isSilenced(gap, unit.repository) ? silencedGaps : gaps).push(gap);
  }

  return {
    files: units.reduce((sum, unit) => sum + unit.files.size, 0),
    rules: RULES.filter((rule) => rules.has(rule)),
    handlers: sortBy(handlers, ({ registrations: [at], id }) => [at?.file ?? '', at?.line ?? 0, id]),
    services,
    tools: tools.sort(),
    problems: numberRepeats(onePerFault(problems)),
    silencedGaps,
    gaps: sortBy(gaps, ({ file, line, reason }) => [file, line, reason]),
  };
}
