import manifest from '../../../package.json' with { type: 'json' };
import type { Rule } from '../../../rules/rule.js';
import type { Line, Place } from '../../source/place.js';
import type { AuditResult, Problem } from '../result.js';
import { fingerprintOf } from './fingerprint.js';
import { describeGap, severityName } from './phrases.js';
import { printable } from './printable.js';
import { relative, type View } from './view.js';

/** In a SARIF message, square brackets make a link and `{0}` takes an argument. */
function messageOf(text: string): { text: string } {
  return {
    text: printable(text)
      .replace(/[\\[\]]/g, '\\$&')
      .replace(/\{\d+\}/g, '{$&}'),
  };
}

function regionOf(at: Line | Place): object {
  if (!('column' in at)) return { startLine: at.line };
  // A pull request only shows an alert whose lines are all in its diff.
  if (at.endLine > at.line) return { startLine: at.line, startColumn: at.column, endLine: at.line };
  return { startLine: at.line, startColumn: at.column, endLine: at.line, endColumn: at.endColumn };
}

function locationOf(at: Line | Place, top: string): object {
  const uri = relative(top, at.file).split('/').map(encodeURIComponent).join('/');
  return { physicalLocation: { artifactLocation: { uri, uriBaseId: '%SRCROOT%' }, region: regionOf(at) } };
}

function descriptorOf({ name, description }: Rule): object {
  return {
    id: name,
    shortDescription: { text: description },
    fullDescription: { text: description },
    help: { text: `${description}\nSee docs/rules/${name}.md in the ${manifest.name} package.` },
    defaultConfiguration: { level: 'error' },
    properties: { tags: ['reliability'] },
  };
}

function resultOf(problem: Problem, { rules }: AuditResult, top: string): object {
  const steps = problem.trace.map(({ place, label }) => ({
    location: { ...locationOf(place, top), message: messageOf(label) },
  }));
  return {
    ruleId: problem.rule,
    ruleIndex: rules.findIndex(({ name }) => name === problem.rule),
    level: severityName(problem),
    message: messageOf(problem.message),
    locations: [locationOf(problem.place, top)],
    // Under GitHub's own key, its upload action would warn that our hash differs from its own.
    partialFingerprints: { 'drainFault/v1': fingerprintOf(problem, top) },
    ...(steps.length > 0 && { codeFlows: [{ threadFlows: [{ locations: steps }] }] }),
  };
}

/** Suppressed findings are left out: GitHub opens an alert for a result even when it is marked as suppressed. */
export function formatSarif(result: AuditResult, { top }: View): string {
  const notifications = result.gaps.map((gap) => ({
    level: 'note',
    message: messageOf(describeGap(gap)),
    locations: [locationOf(gap, top)],
  }));
  const run = {
    tool: { driver: { name: 'drain-audit', semanticVersion: manifest.version, rules: result.rules.map(descriptorOf) } },
    columnKind: 'utf16CodeUnits',
    invocations: [{ executionSuccessful: true, toolExecutionNotifications: notifications }],
    results: result.problems.map((problem) => resultOf(problem, result, top)),
  };
  const log = { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] };
  return JSON.stringify(log, undefined, 2);
}
