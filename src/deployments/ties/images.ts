import path from 'node:path';
import { isInside } from '../../source/paths.js';
import { isKnown, UNKNOWN } from '../formats/tree.js';
import { isHosting } from '../grace.js';
import { composeBuilds } from '../platforms/compose.js';
import { dockerfiles } from '../platforms/docker.js';
import type { Survey } from '../survey.js';
import type { Build, Workload } from '../workload.js';
import { stageOf } from './dockerfile.js';
import { runsJavaScript } from './image-site.js';
import { allPackages, namesOf, packagesAround, unscoped } from './packages.js';
import { pipelineBuilds, type NamedBuild } from './pipelines.js';

/** Servers and tools that are deployed beside a service. Their images are not worth a gap. */
const THIRD_PARTY = new RegExp(
  `(^|[/_-])(${[
    'postgres(ql)?|postgis|pgvector|pgbouncer|pgadmin4?|timescaledb|mysql|mariadb|mssql|mongo(db)?|redis|redisinsight|valkey',
    'dragonfly|memcached|clickhouse|cassandra|cockroach|elasticsearch|opensearch|meilisearch|typesense|qdrant|neo4j|influxdb',
    'rabbitmq|kafka|redpanda|zookeeper|nats|mosquitto|etcd|consul|vault|minio|localstack|nginx|traefik|caddy|haproxy|envoy',
    'certbot|cloudflared|cloud-?sql-proxy|oauth2-proxy|keycloak|grafana|prom|prometheus|loki|jaegertracing|otel|opentelemetry',
    'datadog|fluent(d|-?bit)?|kibana|logstash|xray|mailhog|mailpit|adminer|watchtower|autoheal|ollama|bitnami|busybox|kubectl|curl',
  ].join('|')})($|[/_-])|^(docker\\.io/)?(library/)?(alpine|ubuntu|debian|python|golang|docker|registry)$`,
);

/** A name with no owner, or one in a registry that is not used for publishing. */
const PRIVATE_IMAGE =
  /^[^/]*$|^(?!(docker|ghcr|quay)\.io\/|public\.ecr\.aws\/|registry\.k8s\.io\/|mcr\.)[^/]*[.:\uE000][^/]*\//;

/** An image reference without its tag and digest. */
function repositoryOf(image: string): string {
  return image.replace(/@.*|:[^/]*$/g, '').toLowerCase();
}

/** Registries differ between a build and a manifest, and are often variables, so the last part is what is compared. */
function nameOf(image: string): string {
  return unscoped(repositoryOf(image)).replace(new RegExp(`^${UNKNOWN}+(?=[a-z])`), '');
}

export function isThirdParty(image: string | undefined): boolean {
  return THIRD_PARTY.test(repositoryOf(image ?? ''));
}

function projectWords(survey: Survey): Set<string> {
  const names = survey.once(allPackages).flatMap((each) => [...namesOf(each), each.name, survey.relative(each.folder)]);
  return new Set(names.flatMap((name) => name.toLowerCase().match(/[a-z\d]{3,}/g) ?? []));
}

/** Whether an image's name is hidden, or shares a word with one of the project's packages. */
export function mayBeOwn(survey: Survey, image: string): boolean {
  const words = repositoryOf(image)
    .replace(/^[^/]*\.[^/]*\//, '')
    .split(/[^a-z\d]+/);
  return !isKnown(nameOf(image)) || words.some((word) => survey.once(projectWords).has(word));
}

function onlyBuild(builds: readonly Build[]): Build | undefined {
  const distinct = new Set(builds.map(({ dockerfile, target }) => `${dockerfile} ${target ?? ''}`));
  return distinct.size === 1 ? builds[0] : undefined;
}

function namedBuilds(survey: Survey): NamedBuild[] {
  const all = [...composeBuilds(survey), ...pipelineBuilds(survey)];
  return all.filter(
    ({ build }) => !survey.isForDevelopment(build.dockerfile) && !/^(dev|test)/.test(build.target ?? ''),
  );
}

/** The build that the repository declares for an image, in Compose, Skaffold, a workflow or a script. */
function declaredBuild(survey: Survey, image: string): Build | undefined {
  const sameAs = (key: (image: string) => string): Build[] =>
    survey
      .once(namedBuilds)
      .flatMap(({ images, build }) => (images.some((each) => key(each) === key(image)) ? build : []));
  if (!isKnown(nameOf(image)) || nameOf(image) === '' || nameOf(image) === 'node') return undefined;
  return (
    onlyBuild(sameAs(String)) ??
    onlyBuild(sameAs(repositoryOf)) ??
    (isThirdParty(image) ? undefined : onlyBuild(sameAs(nameOf)))
  );
}

function programDockerfiles(survey: Survey): string[] {
  return dockerfiles(survey).filter((dockerfile) => {
    const stage = stageOf(survey, { dockerfile });
    return stage && (stage.cmd ?? stage.entrypoint) && !isThirdParty(stage.base);
  });
}

function imageOf({ runs }: Workload): string | undefined {
  return runs.kind === 'container' && !runs.build ? (runs.image ?? UNKNOWN) : undefined;
}

/**
 * The build that is left when there is no other: the package around the manifest has one Dockerfile, and either its
 * manifests name just one image that is not someone else's, or the image has the project's name.
 */
function remainingBuild(
  survey: Survey,
  workload: Workload,
  image: string,
  all: readonly Workload[],
): Build | undefined {
  const [owner] = packagesAround(survey, path.dirname(workload.at.file));
  const scope = owner?.folder ?? survey.repository.root;
  const [dockerfile, another] = survey.once(programDockerfiles).filter((file) => isInside(scope, file));
  if (!dockerfile || another) return undefined;
  if (namesOf(owner).includes(nameOf(image))) return { dockerfile };
  // A Compose file is mostly other people's images, so being the only unknown one proves little there.
  if (workload.platform === 'Compose' || isThirdParty(image) || nameOf(image) === 'node') return undefined;
  const isBuiltElsewhere = all.some(
    (each) => isHosting(each) && each.runs.kind === 'container' && each.runs.build?.dockerfile === dockerfile,
  );
  const looksOwn = PRIVATE_IMAGE.test(image) || mayBeOwn(survey, image) || mayBeOwn(survey, workload.name);
  if (isBuiltElsewhere || !looksOwn) return undefined;
  const images = all
    .filter((each) => each.platform !== 'Compose' && isInside(scope, each.at.file))
    .flatMap((each) => imageOf(each) ?? []);
  const isOnlyImage = images.every(
    (each) => isThirdParty(each) || nameOf(each) === nameOf(image) || !isKnown(nameOf(each)),
  );
  return isOnlyImage && runsJavaScript(stageOf(survey, { dockerfile })!) ? { dockerfile } : undefined;
}

/** How a container's image is built, if the repository shows it. */
export function buildOf(survey: Survey, workload: Workload, all: readonly Workload[]): Build | undefined {
  const image = imageOf(workload);
  if (image === undefined) return workload.runs.kind === 'container' ? workload.runs.build : undefined;
  return declaredBuild(survey, image) ?? remainingBuild(survey, workload, image, all);
}
