// Platforms that have no reader. They are gaps, and keep another platform's default from standing in for theirs.
import path from 'node:path';
import { filesInside } from '../../source/paths.js';
import { lineFinder } from '../formats/lines.js';
import type { Survey } from '../survey.js';
import { isThirdParty } from '../ties/image-names.js';

interface Unread {
  readonly name: string;
  readonly file: RegExp;
  /** What declares a long-running process. */
  readonly workload: RegExp;
  /** Where the file only marks a project, whose programs hold the declarations. */
  readonly isProject?: boolean;
}

const TERRAFORM_RESOURCE =
  'aws_(ecs_task_definition|apprunner_service|elastic_beanstalk_environment)|google_(cloud_run(_v2)?_(service|worker_pool)|app_engine_\\w+_version)|kubernetes_(deployment|stateful_set|daemon_?set)\\w*|azurerm_(container_(app|group)|linux_web_app)|docker_(container|service)|nomad_job|digitalocean_app';
const TERRAFORM_MODULE =
  '(?:ecs|fargate|cloud[-_]?run|container[-_]?(?:app|definition)|app[-_]?runner)\\b(?![-_/]+(?:modules/)?cluster)';
const CONSTRUCT =
  /\b(\w*(Fargate|Ec2)(Service|TaskDefinition)|ecs\.(Cfn)?TaskDefinition|apprunner\.\w*Service|cloudrun(v2)?\.Service|apps[./]v1\.(Deployment|StatefulSet)|Kube(Deployment|StatefulSet)|ContainerApp|sst\.aws\.Service|addService)\s*\(/;

// prettier-ignore
const UNREAD: readonly Unread[] = [
  { name: 'Terraform', file: /\.(tf|tofu)$|\/terragrunt\.hcl$/, workload: new RegExp(`^resource\\s+"(${TERRAFORM_RESOURCE})"|^\\s*source\\s*=\\s*"[^"]*${TERRAFORM_MODULE}|^\\s*(container_(definitions|image)|(docker_|app_)?image(_(ur[il]|tag))?)\\s*=\\s*(?!"?(var\\.|data\\.)?[^\\n]*(ubuntu|debian|ami))`, 'm') },
  { name: 'CloudFormation', file: /^(?!.*\/cdk\.out\/).*\.(ya?ml|template|template\.json)$/, workload: /\bAWS::(ECS::TaskDefinition|AppRunner::Service)\b/ },
  { name: 'AWS CDK', file: /\/cdk(tf|8s)?\.(json|yaml)$/, workload: CONSTRUCT, isProject: true },
  { name: 'Pulumi', file: /\/Pulumi\.ya?ml$/, workload: CONSTRUCT, isProject: true },
  { name: 'SST', file: /\/sst\.config\.ts$/, workload: CONSTRUCT, isProject: true },
  { name: 'AWS Copilot', file: /\/copilot\/[^/]+\/manifest\.ya?ml$/, workload: /^type:.*Service/m },
  { name: 'Nomad', file: /\.(nomad|hcl)(\.\w+)?$|nomad[^/]*(\/[^/]+)?$/i, workload: /^job\s+("|\[\[)/m },
  { name: 'Azure Container Apps', file: /\.(bicep|ya?ml)$|(azuredeploy|container-?app)[^/]*\.json$/i, workload: /Microsoft\.App\/containerApps|^\s*host:\s*containerapp|\baz containerapp (up|create|update)|azure\/container-apps-deploy-action|^\s*managedEnvironmentId:/m },
  { name: 'App Engine', file: /\.ya?ml$/, workload: /^runtime:\s*["']?(nodejs\d*|custom)["']?\s*$/m },
  { name: 'Railway', file: /\/\.railway\/railway\.[cm]?[jt]s$/, workload: /\bservice\s*\(/ },
  { name: 'Kamal', file: /\/config\/deploy[^/]*\.yml$/, workload: /^servers:/m },
  { name: 's6', file: /\/(s6[^/]*|services\.d)\/(.*\/)?run$|(docker|container)file[^/]*$/i, workload: /^[^#\n]*\bs6-overlay\b|^#!.*\b(with-contenv|execlineb)[^]*\b(node|npm|yarn|pnpm)\b/m },
];

/** The programs of an infrastructure project. The survey lists no code, as most readers want none. */
function programsBeside(survey: Survey, file: string): string[] {
  return filesInside(path.dirname(file), survey.repository.files).filter(
    (each) => /(?<!\.d)\.([cm]?[jt]s|py|go)$/.test(each) && !survey.isForDevelopment(each),
  );
}

/** Whether a file names images, and all of them are databases, proxies and the like. */
function runsOnlyOthers(text: string): boolean {
  const images = [...text.matchAll(/\bimage["']?\s*[:=]\s*(?:[\w.]+\()?\s*["']?([^\s"']*)/gi)];
  return images.length > 0 && images.every(([, image]) => isThirdParty(image));
}

/** Leaves one gap for each such platform that the repository uses. */
export function noteUnreadDeployments(survey: Survey): void {
  const { repository } = survey;
  const scripts = repository.files.filter((file) => /\/(sst\.config|railway)\.[cm]?[jt]s$/.test(file));
  for (const { name, file: pattern, workload, isProject } of UNREAD) {
    const named = [
      ...survey.find(pattern),
      ...scripts.filter((file) => pattern.test(file) && !survey.isForDevelopment(file)),
    ];
    for (const file of isProject ? new Set(named.flatMap((each) => programsBeside(survey, each))) : named) {
      const text = (isProject ? repository.peek(file).text : survey.text(file)) ?? '';
      const offset = text.search(workload);
      if (offset < 0 || runsOnlyOthers(text)) continue;
      const line = lineFinder(text)(offset + text.slice(offset).search(/\S/));
      survey.missWorkload({ file, line }, `This ${name} deployment is not read`);
      break;
    }
  }
}
