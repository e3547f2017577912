import { lineFinder } from '../formats/lines.js';
import type { Survey } from '../survey.js';

const UNREAD: readonly (readonly [name: string, file: RegExp, workload: RegExp])[] = [
  [
    'Terraform',
    /\.tf$/,
    /^resource\s+"(aws_ecs_task_definition|google_cloud_run(_v2)?_service|kubernetes_(deployment|stateful_set)\w*|azurerm_container_app)"/m,
  ],
  ['CloudFormation', /\.(ya?ml|template)$/, /\bAWS::ECS::TaskDefinition\b/],
  ['Nomad', /\.nomad(\.hcl)?$/, /^job\s+"/m],
];

/** Lists as gaps the files that deploy something in a format with no reader, and says whether there are any. */
export function noteUnreadDeployments(survey: Survey): boolean {
  const files = UNREAD.flatMap(([name, pattern, workload]) =>
    survey.find(pattern, workload).map((file) => {
      const text = survey.text(file);
      const at = { file, line: lineFinder(text)(text.search(workload)) };
      survey.gap(at, `${name} files are not read, so the grace period of this deployment is unknown.`, 'grace');
      return file;
    }),
  );
  return files.length > 0;
}
