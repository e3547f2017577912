/** Text tests for a framework that calls the methods of the project's classes. */
import { CATALOGUE } from '../models/libraries/catalogue.js';
import { ts, type TS } from '../source/compiler.js';
import type { Content } from '../source/disk.js';
import { memoise } from '../source/memoise.js';
import { lastName } from '../source/syntax.js';
import type { Project } from './project.js';

const FRAMEWORKS = CATALOGUE.flatMap(({ classHooks }) => classHooks ?? []);

function callOf(names: readonly string[]): RegExp {
  return new RegExp(`^[^/\\n]*\\b(${names.join('|')})\\w*[(<]`, 'm');
}

const MAKES_APPLICATION = callOf(FRAMEWORKS.map(({ madeBy }) => madeBy));
const ENABLES_HOOKS = callOf(FRAMEWORKS.map(({ enabledBy }) => enabledBy));

export function makesApplication({ repository }: Project, file: string): boolean {
  return MAKES_APPLICATION.test(repository.peek(file).text ?? '');
}

export function enablesHooks({ repository }: Project, file: string): boolean {
  return ENABLES_HOOKS.test(repository.peek(file).text ?? '');
}

export function mayHoldClassHook(text: string): boolean {
  return FRAMEWORKS.some(({ stop }) => stop.some((name) => text.includes(name)));
}

export function importsFramework(text: string): boolean {
  return CATALOGUE.some(({ classHooks, packages }) => classHooks && packages.some((name) => text.includes(name)));
}

/** Whether a call is the one without which no signal runs a framework's hooks. */
export function isEnablingCall(node: TS.Node): boolean {
  return ts.isCallExpression(node) && FRAMEWORKS.some(({ enabledBy }) => enabledBy === lastName(node.expression));
}

const DECORATORS = CATALOGUE.flatMap(({ decorators = {} }) => Object.keys(decorators));
const IS_CALLED = new RegExp(
  [`@(${DECORATORS.join('|')})\\(`, ...FRAMEWORKS.flatMap(({ start, stop }) => [...start, ...stop])].join('|'),
);

/** Whether a framework calls something of a file's as it starts or stops, or on a library's behalf. */
export const isCalledByFramework = memoise(({ text = '' }: Content): boolean => IS_CALLED.test(text));

export const holdsRoutes = memoise(({ text = '' }: Content): boolean =>
  FRAMEWORKS.some(({ routes }) => text.includes(`@${routes.holder}(`)),
);
