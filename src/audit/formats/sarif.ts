import manifest from '../../../package.json' with { type: 'json' };
import type { Rule } from '../../../rules/rule.js';
import type { Line, Place } from '../../source/place.js';
import type { AuditResult, Problem } from '../result.js';
import { alertsOf, GAP_RULE } from './alerts.js';
import { fingerprintOf } from './fingerprint.js';
import { describeGap, severityName } from './phrases.js';
import { printable } from './printable.js';
import { relative, type View } from './view.js';

/** In a SARIF message, square brackets make a link and braces take an argument. */
function messageOf(text: string): { text: string } {
  return {
    text: printable(text)
      .replace(/[\\[\]]/g, '\\$&')
      .replace(/[{}]/g, '$&$&'),
  };
}

function regionOf(at: Line | Place): object {
  if (!('column' in at)) return { startLine: at.line };
  return { startLine: at.line, startColumn: at.column, endLine: at.endLine, endColumn: at.endColumn };
}

/** A pull request only shows an alert whose lines are all in its diff. */
function firstLineOf({ place, source }: Problem): Place {
  if (place.endLine === place.line) return place;
  const [text = ''] = source.slice(place.start, place.end).split(/[\r\n\u2028\u2029]/, 1);
  return { ...place, endLine: place.line, endColumn: place.column + text.length, end: place.start + text.length };
}

function locationOf(at: Line | Place, top: string): object {
  const uri = relative(top, at.file).split('/').map(encodeURIComponent).join('/');
  return { physicalLocation: { artifactLocation: { uri, uriBaseId: '%SRCROOT%' }, region: regionOf(at) } };
}

function descriptorOf({ name, description }: Pick<Rule, 'name' | 'description'>): object {
  const isGap = name === GAP_RULE.name;
  const page = isGap ? 'docs/audit.md' : `docs/rules/${name}.md`;
  return {
    id: name,
    shortDescription: { text: description },
    fullDescription: { text: description },
    help: { text: `${description}\nSee ${page} in the ${manifest.name} package.` },
    defaultConfiguration: { level: isGap ? 'warning' : 'error' },
    properties: { tags: ['reliability'] },
  };
}

function resultOf(problem: Problem, ruleIndex: number, top: string): object {
  const steps = problem.trace.map(({ place, label }) => ({
    location: { ...locationOf(place, top), message: messageOf(label) },
  }));
  return {
    ruleId: problem.rule,
    ruleIndex,
    level: severityName(problem),
    message: messageOf(problem.message),
    locations: [locationOf(firstLineOf(problem), top)],
    // Under GitHub's own key, its upload action would warn that our hash differs from its own.
    partialFingerprints: { 'drainFault/v1': fingerprintOf(problem, top) },
    ...(steps.length > 0 && { codeFlows: [{ threadFlows: [{ locations: steps }] }] }),
  };
}

/** Suppressed findings are left out: GitHub opens an alert for a result even when it is marked as suppressed. */
export function formatSarif(result: AuditResult, view: View): string {
  const { top } = view;
  const rules = [...result.rules, GAP_RULE];
  const notifications = result.gaps.map((gap) => ({
    level: gap.unchecked ? 'warning' : 'note',
    message: messageOf(describeGap(gap)),
    locations: [locationOf(gap, top)],
  }));
  const run = {
    tool: { driver: { name: 'drain-audit', semanticVersion: manifest.version, rules: rules.map(descriptorOf) } },
    columnKind: 'utf16CodeUnits',
    invocations: [{ executionSuccessful: true, toolExecutionNotifications: notifications }],
    results: alertsOf(result, view).map((alert) =>
      resultOf(
        alert,
        rules.findIndex(({ name }) => name === alert.rule),
        top,
      ),
    ),
  };
  const log = { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] };
  return JSON.stringify(log, undefined, 2);
}
