// The work that a framework gives to the classes and methods that a library's decorators mark.
import { at } from '../../interpreter/context.js';
import { callValue } from '../../interpreter/evaluate/calls.js';
import { importOf, isImportBinding } from '../../interpreter/evaluate/modules.js';
import { awaiting, startAsync } from '../../interpreter/evaluate/promises.js';
import { getProperty } from '../../interpreter/evaluate/properties.js';
import { valueNow } from '../../interpreter/evaluate/variables.js';
import type { Machine } from '../../interpreter/machine.js';
import { bind, isThrow } from '../../interpreter/outcome.js';
import { Lazy, Native, Thing, Unknown, type Value } from '../../interpreter/values.js';
import { STARTUP } from '../../shutdown/notes.js';
import { decoratorOf, decoratorsOf } from '../../source/classes.js';
import { ts, type TS } from '../../source/compiler.js';
import { declarationsOf } from '../../source/declarations.js';
import { instanceOf, type Application } from '../containers/nest-providers.js';
import type { ClassHooks } from '../libraries/library.js';
import { callLibrary } from './calls.js';
import { libraryOf, objectBehind } from './objects.js';

function typesOf({ wiring }: Application): TS.ClassLikeDeclaration[] {
  return [...new Set(wiring.modules.flatMap(({ providers }) => providers.flatMap(({ type }) => type ?? [])))];
}

/** Calls a method of a provider, which is not made before that. */
function methodOf(type: TS.ClassLikeDeclaration, name: string): Native {
  return new Native(({ machine, args }) => {
    const self = instanceOf(machine, type);
    return callValue(machine, getProperty(machine, self, name), self, args);
  });
}

function apply(
  machine: Machine,
  { wiring }: Application,
  type: TS.ClassLikeDeclaration,
  call: TS.CallExpression,
): Value[] {
  const binding = declarationsOf(call.getSourceFile()).get(call.expression.getText());
  const { specifier = '', imported = '' } = binding && isImportBinding(binding) ? importOf(binding) : {};
  const library = libraryOf(specifier);
  const decorator = library?.decorators?.[imported];
  if (!library || !decorator || (decorator.needs && !wiring.mentions(decorator.needs))) return [];
  const work = methodOf(type, decorator.method ?? (call.parent.parent as TS.ClassElement).name?.getText() ?? '');
  const provider = new Thing();
  provider.slots.set('instance', new Lazy(() => instanceOf(machine, type)));
  const options = call.arguments.find(ts.isObjectLiteralExpression);
  const scope = options && instanceOf(machine, type) && machine.modules.get(call.getSourceFile().fileName)?.scope;
  const args = [work, provider, options && scope ? valueNow(options, scope) : undefined];
  const made = machine.within(at(STARTUP, { node: call, caller: undefined }), () =>
    callLibrary(library, [decorator.call], provider, { machine, self: undefined, args }),
  );
  return made instanceof Thing ? [made] : [];
}

/** Returns the libraries' objects that this makes, which may have hooks of their own. */
export function applyDecorators(machine: Machine, application: Application): Value[] {
  return typesOf(application).flatMap((type) =>
    [type, ...type.members].flatMap(decoratorsOf).flatMap((call) => apply(machine, application, type, call)),
  );
}

/** The framework answers with what the method gives, unless the method asks for the response itself. */
function routeOf(type: TS.ClassLikeDeclaration, method: TS.MethodDeclaration): Native {
  const call = methodOf(type, method.name.getText());
  const takesResponse = method.parameters.map((parameter) => decoratorOf(parameter, 'Res', 'Response'));
  return new Native(({ machine, args: [, response] }) => {
    const args = takesResponse.map((takes) => (takes ? response : new Unknown({ isForeign: true })));
    const result = callValue(machine, call, undefined, args);
    if (isThrow(result) || takesResponse.some(Boolean)) return result;
    return startAsync(machine, () => bind(awaiting(machine, result as Value), () => new Thing()));
  });
}

export function serveRoutes(machine: Machine, { routes }: ClassHooks, application: Application): void {
  const server = objectBehind(getProperty(machine, application.app, routes.server));
  if (!server) return;
  const serve = (callback: Value, node: TS.Node, path: string): void =>
    machine.intakes.serve(server.intake, { callback, before: [], site: { node, caller: undefined }, path });
  const pathIn = (call: TS.CallExpression | undefined): string[] =>
    call?.arguments.filter(ts.isStringLiteralLike).map(({ text }) => text) ?? [];
  const types = typesOf(application);
  for (const type of types)
    for (const method of type.members.filter(ts.isMethodDeclaration)) {
      const verb = decoratorOf(method, ...routes.decorators);
      const path = ['', ...pathIn(decoratorOf(type, routes.holder)), ...pathIn(verb), ''].join('/');
      if (verb) serve(routeOf(type, method), method, path);
    }
  if (!application.wiring.hasOnlyControllers()) serve(new Unknown(), application.site.node, '/');
}
