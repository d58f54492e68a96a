import type { BaseHealthView } from '@syrus/contracts';
import type { Command } from 'commander';
import { connect } from '../../client/connect';
import { repositoryPath } from '../../client/paths';
import { type JsonOption, oneLine, report, table } from '../../client/terminal';
import { describePhase, describeProblem } from '../../client/wording';

export function registerHealth(repo: Command): void {
  repo
    .command('health <repository>')
    .description("show the default branch's checks, and whether they hold landing")
    .option('--json', 'print JSON')
    .action(show);
  repo
    .command('override <repository>')
    .description('let work land although the default branch is red or cannot be read')
    .option('--reason <text>', 'why; it is recorded')
    .option('--clear', 'end the override')
    .option('--json', 'print JSON')
    .action(override);
}

async function show(name: string, options: JsonOption): Promise<void> {
  const health = await connect(process.env).get<BaseHealthView>(`${repositoryPath(name)}/health`);
  report(options, health, () => healthLines(health));
}

async function override(
  name: string,
  options: JsonOption & { reason?: string; clear?: boolean },
): Promise<void> {
  const { reason, clear = false } = options;
  if (clear === (reason !== undefined)) throw new Error('Give either --reason TEXT or --clear.');
  const [api, path] = [connect(process.env), `${repositoryPath(name)}/health/override`];
  await (clear ? api.delete(path) : api.put(path, { reason }));
  await show(name, options);
}

function healthLines(view: BaseHealthView): string[] {
  const { repository, branch, health, holdsLanding, head, breakage, problem, override, repairJob } =
    view;
  if (health === 'off') {
    return [
      `${repository} is not watched. Run \`syrus repo set ${repository} main_branch_health=true\`.`,
    ];
  }
  const rows = [
    head && [problem ? 'Last read' : 'Head', `${head.sha.slice(0, 7)} ${head.verdict}`],
    problem && ['Problem', describeProblem(problem)],
    breakage && ['Red since', breakage.since],
    ...(breakage?.failing.map(({ name, url = '' }) => ['Failing', `${name} ${url}`]) ?? []),
    repairJob && ['Repair', `${repairJob.id} ${describePhase(repairJob)}`],
    breakage?.repairsLeft === 0 && ['', 'No further repair starts until the branch has recovered.'],
    override && ['Override', `${override.reason} (${override.by}, ${override.since})`],
  ];
  return [
    oneLine(
      `${branch} of ${repository} is ${health}. Landing is ${holdsLanding ? '' : 'not '}held.`,
    ),
    ...table(rows.filter((row) => Array.isArray(row))),
  ];
}
