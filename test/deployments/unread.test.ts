import { expect, test } from 'vitest';
import { deployment, read, SERVICE } from './project.js';

const COMPOSED = { ...SERVICE, 'compose.yaml': 'services:\n  app:\n    build: .\n' };

// prettier-ignore
test.each([
  ['Terraform', 'main.tf:2', { 'main.tf': '\nresource "aws_ecs_task_definition" "a" {}\n' }],
  ['Terraform', 'main.tf:2', { 'main.tf': 'module "a" {\n  source = "terraform-aws-modules/ecs/aws//modules/service"\n}\n' }],
  ['Terraform', 'main.tf:3', { 'main.tf': 'module "a" {\n  source = "./service"\n  image = "orders:1"\n}\n' }],
  ['AWS CDK', 'infra/lib/a.ts:1', { 'infra/cdk.json': '{}', 'infra/lib/a.ts': 'new patterns.ApplicationLoadBalancedFargateService(this, "a");' }],
  ['Pulumi', 'infra/index.ts:1', { 'infra/Pulumi.yaml': 'name: a', 'infra/index.ts': 'new k8s.apps.v1.Deployment("a", {});' }],
  ['Nomad', 'ops/orders.hcl:1', { 'ops/orders.hcl': 'job "orders" {}' }],
  ['Azure Container Apps', 'main.bicep:1', { 'main.bicep': "resource a 'Microsoft.App/containerApps@2024-03-01' = {}" }],
  ['App Engine', 'app.yaml:1', { 'app.yaml': 'runtime: nodejs22\n' }],
  ['Railway', '.railway/railway.ts:1', { '.railway/railway.ts': "service('orders', {});" }],
  ['s6', 'etc/services.d/api/run:1', { 'etc/services.d/api/run': '#!/usr/bin/with-contenv sh\nexec node server.js\n' }],
])("%s at %s is a gap, and Compose's default does not stand in", (platform, place, files) => {
  expect(read({ ...COMPOSED, ...files })).toMatchObject({
    summary: ['Compose server.js SIGTERM no grace'],
    gaps: [`${place} This ${platform} deployment is not read, so whether a shutdown fits into its grace period is unknown. [grace]`],
  });
});

// prettier-ignore
test.each([
  ['a bucket', { 'main.tf': 'resource "aws_s3_bucket" "a" {}\n' }],
  ['a CDK project of functions', { 'cdk.json': '{}', 'infra.ts': 'new lambda.Function(this, "a");' }],
  ['a database in Nomad', { 'db.nomad': 'job "db" {\n  image = "postgres:17"\n}' }],
  ['Python on App Engine', { 'app.yaml': 'runtime: python312\n' }],
  ['a database whose grace period is a variable', { 'db.yaml': deployment('terminationGracePeriodSeconds: $(G)', '', 'postgres') }],
  ["someone else's image", { 'tool.yaml': deployment('', '', 'ghcr.io/someone/shipper').replace('orders', 'shipper') }],
  ["someone else's manifests", { 'kustomization.yaml': 'resources: [https://example.com/operator.yaml]\n' }],
])('%s is no gap', (_, files) => {
  expect(read({ ...COMPOSED, ...files })).toMatchObject({ summary: ['Compose server.js SIGTERM 10000 default'], gaps: [] });
});

const GAP = expect.stringContaining('is not tied');
const compose = (services) => ({ 'compose.yaml': `services:\n  app:\n    build: .\n${services}` });

// prettier-ignore
test.each([
  ['a job that another service waits for', compose('    depends_on: { schema: { condition: service_completed_successfully } }\n  schema:\n    build: .\n    command: node missing.js\n')],
  ["a vendor's image that a workspace is named after", { ...compose('  lake:\n    image: lakeco/lake-local\n'), 'packages/lake/package.json': '{ "name": "@orders/lake", "scripts": { "start": "node a.js" } }', 'packages/lake/a.js': '' }],
  ["a front end's web server", { ...compose('  web:\n    image: ghcr.io/orders/web\n'), 'web/package.json': '{ "name": "@orders/web" }', 'web/Dockerfile': 'FROM nginx\nCMD ["nginx"]\n' }],
  ["a front end's development server", { 'web/package.json': '{ "scripts": { "start": "react-scripts start" } }', 'web/Dockerfile': 'FROM node:22-alpine\nCOPY . .\nCMD ["npm", "start"]\n' }],
])('%s is not asked to be tied', (_, files) => {
  expect(read({ ...COMPOSED, ...files }).gaps).not.toContainEqual(GAP);
});

test('an image that s6 supervises is one gap', () => {
  const Dockerfile = 'FROM node:22\nRUN install s6-overlay\nENTRYPOINT ["/init"]\n';
  expect(read({ ...SERVICE, Dockerfile }).gaps).toEqual([expect.stringContaining('s6 deployment is not read')]);
});

// prettier-ignore
test.each([
  ['a stage for each processor', { Dockerfile: 'FROM node:22 AS base-amd64\nCOPY docker/run.sh /usr/local/bin/\nFROM base-${TARGETARCH}\nWORKDIR /app\nCOPY worker.js .\nCMD ["bash", "/usr/local/bin/run.sh"]\n', 'docker/run.sh': 'exec node worker.js\n' }],
  ["an overlay with the root's paths", { Dockerfile: undefined, 'docker/Dockerfile': SERVICE.Dockerfile.replace('server', 'worker'), 'docker/compose.prod.yaml': 'services:\n  app:\n    build: { context: ., dockerfile: docker/Dockerfile }\n' }],
  ['a here-document with an escaped dollar', { Dockerfile: 'FROM node:22\nCOPY . .\nCOPY <<EOF /start.sh\nID=\\$(id -u)\nexec node worker.js\nEOF\nCMD ["/start.sh"]\n' }],
  ["Deno's --env-file", { Dockerfile: 'FROM denoland/deno\nCOPY . .\nCMD ["deno", "run", "--env-file", "worker.js"]\n' }],
])('%s is tied', (_, files) => {
  expect(read({ ...SERVICE, ...files })).toMatchObject({ entries: ['worker.js'], gaps: [] });
});

test('a folder that PM2 is given is tied to its index', () => {
  const Dockerfile = 'FROM node:22\nCOPY . .\nCMD ["pm2-runtime", "app"]\n';
  expect(read({ ...SERVICE, Dockerfile, 'app/index.js': '' })).toMatchObject({ entries: ['app/index.js'], gaps: [] });
});
