// What an image's name says about whose it is.
import { isKnown, UNKNOWN } from '../formats/tree.js';
import type { Survey } from '../survey.js';
import { allPackages, namesOf, unscoped } from './packages.js';

/** Servers and tools that are deployed beside a service. Their images are not worth a gap. */
const THIRD_PARTY = new RegExp(
  `(^|[/_-])(${[
    'postgres(ql)?|postgis|pgvector|pgbouncer|pgadmin4?|timescaledb|mysql|mariadb|mssql|mongo(db)?|couchdb|redis|redisinsight|valkey',
    'dragonfly|memcached|clickhouse|cassandra|cockroach|elasticsearch|opensearch|meilisearch|typesense|qdrant|neo4j|influxdb',
    'rabbitmq|kafka|redpanda|zookeeper|nats|mosquitto|temporalio|etcd|consul|vault|minio|localstack|nginx|traefik|caddy|haproxy|envoy',
    'certbot|cloudflared|cloud-?sql-proxy|oauth2-proxy|keycloak|grafana|prom|prometheus|loki|jaeger(tracing)?|otel|opentelemetry',
    'datadog|fluent(d|-?bit)?|kibana|logstash|xray|mailhog|mailpit|adminer|watchtower|autoheal|ollama|bitnami|busybox|kubectl|curl',
  ].join('|')})($|[/_-])|^(docker\\.io/)?(library/)?(alpine|ubuntu|debian|python|golang|docker|registry)$`,
);

/** A name with no owner, or one in a registry that is not used for publishing. */
export const PRIVATE_IMAGE =
  /^[^/]*$|^(?!(docker|ghcr|quay)\.io\/|public\.ecr\.aws\/|registry\.k8s\.io\/|mcr\.)[^/]*[.:\uE000][^/]*\//;

/** An image reference without its tag and digest. */
export function untagged(image: string): string {
  return image.replace(/@.*|:[^/]*$/g, '').toLowerCase();
}

/** Registries differ between a build and a manifest, and are often variables, so the last part is what is compared. */
export function shortNameOf(image: string): string {
  return unscoped(untagged(image)).replace(new RegExp(`^${UNKNOWN}+(?=[a-z])`), '');
}

export function isThirdParty(image: string | undefined): boolean {
  return THIRD_PARTY.test(untagged(image ?? ''));
}

function projectWords(survey: Survey): Set<string> {
  const names = survey.once(allPackages).flatMap((each) => [...namesOf(each), each.name, survey.relative(each.folder)]);
  return new Set(names.flatMap((name) => name.toLowerCase().match(/[a-z\d]{3,}/g) ?? []));
}

/** A workspace may be named after a vendor whose product it uses, so only the scopes and the root say who publishes. */
function ownerWords(survey: Survey): string[] {
  const packages = survey.once(allPackages);
  const root = packages.find(({ folder }) => folder === survey.repository.root);
  if (!root) return [...survey.once(projectWords)];
  const names = [...namesOf(root), root.name, ...packages.map(({ name }) => name.split(/[/-]/)[0]!)];
  return names.flatMap((name) => name.toLowerCase().match(/[a-z\d]{3,}/g) ?? []);
}

/** Whether an image's name is hidden, or shares a word with one of the project's packages. */
export function mayBeOwn(survey: Survey, image: string): boolean {
  const words = untagged(image)
    .replace(/^[^/]*\.[^/]*\//, '')
    .split(/[^a-z\d]+/);
  return !isKnown(shortNameOf(image)) || words.some((word) => survey.once(projectWords).has(word));
}

/** Whether what stands before an image's name is hidden, is a private registry, or begins with a word of the project's. */
export function hasOwnOwner(survey: Survey, image: string): boolean {
  const owner = untagged(image).split('/').at(-2);
  if (owner === undefined) return false;
  return PRIVATE_IMAGE.test(image) || !isKnown(owner) || survey.once(ownerWords).some((word) => owner.startsWith(word));
}

/** Whether every word of a name is one of the project's, as in `shop-api`. */
export function isOwnName(survey: Survey, name: string): boolean {
  return name.match(/[a-z\d]{3,}/g)?.every((word) => survey.once(projectWords).has(word)) ?? false;
}
