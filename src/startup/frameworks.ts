/** Text tests for a framework that calls the methods of the project's classes. */
import { CATALOGUE } from '../models/libraries/catalogue.js';
import { ts, type TS } from '../source/compiler.js';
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

const PROVIDERS = CATALOGUE.flatMap(({ provider }) => provider ?? []);

export function mayInheritHooks(text: string): boolean {
  return PROVIDERS.some(({ base }) => text.includes(`extends ${base}`));
}

/** The classes of a file that inherit their hooks from a library. */
export function findHeirs(source: TS.SourceFile | undefined): TS.ClassDeclaration[] {
  const inherits = (node: TS.ClassDeclaration): boolean =>
    PROVIDERS.some(
      ({ decorator, base }) =>
        ts.getDecorators(node)?.some((one) => one.getText().startsWith(`@${decorator}(`)) &&
        node.heritageClauses?.[0]?.types[0]?.expression.getText() === base,
    );
  return source?.statements.filter(ts.isClassDeclaration).filter(inherits) ?? [];
}
