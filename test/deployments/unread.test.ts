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
