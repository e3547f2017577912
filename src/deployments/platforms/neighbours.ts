// The other Kubernetes resources that bear on a workload.
import type { Traffic } from '../deployment.js';
import type { Tree } from '../formats/tree.js';

/** Gives the resources that are installed together with a workload. It may leave out those of another kind. */
export type Neighbours = (kind: 'ConfigMap' | 'Service') => readonly Tree[];

function namespaceOf(resource: Tree): string | undefined {
  return resource.get('metadata', 'namespace').text;
}

function ofKind(neighbours: Neighbours, kind: Parameters<Neighbours>[0]): Tree[] {
  return neighbours(kind).filter((each) => each.get('kind').text === kind);
}

/** Finds a workload's ConfigMap by name. Two of one name are for different environments: only a namespace tells which. */
export function configMapOf(neighbours: Neighbours, workload: Tree, name: string): Tree | undefined {
  const found = ofKind(neighbours, 'ConfigMap').filter((each) => each.get('metadata', 'name').text === name);
  const namespace = namespaceOf(workload);
  const beside = found.filter((each) => namespace !== undefined && namespaceOf(each) === namespace);
  return [found, beside].find(({ length }) => length === 1)?.[0];
}

function declaresPort(container: Tree, port: string | undefined): boolean {
  return container
    .get('ports')
    .items.some((each) => each.get('containerPort').text === port || each.get('name').text === port);
}

/** The Service that balances traffic over a pod and into this container of it. A headless one balances nothing. */
export function routerOf(neighbours: Neighbours, workload: Tree, pod: Tree, container: Tree): Traffic['lateRouter'] {
  const namespace = namespaceOf(workload);
  const reaches = (port: Tree): boolean => {
    const target = port.get('targetPort').or(port.get('port')).text;
    const owner = pod.get('spec', 'containers').items.find((each) => declaresPort(each, target));
    return !owner || owner === container;
  };
  const service = ofKind(neighbours, 'Service').find((each) => {
    const selector = each.get('spec', 'selector').entries;
    return (
      (namespace === undefined || (namespaceOf(each) ?? namespace) === namespace) &&
      each.get('spec', 'clusterIP').text !== 'None' &&
      selector.length > 0 &&
      selector.every(([label, { text }]) => pod.get('metadata', 'labels', label).text === text) &&
      each.get('spec', 'ports').items.some(reaches)
    );
  });
  return service && { kind: 'Service', name: service.get('metadata', 'name').text ?? '', at: service.get('kind').at };
}
