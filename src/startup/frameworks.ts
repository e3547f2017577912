/** Text tests for a framework that calls the methods of the project's classes. */
import { CATALOGUE } from '../libraries/catalogue.js';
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
