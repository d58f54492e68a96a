import type { BudgetLineView, BudgetView } from '@syrus/contracts';
import { describeAmount, describeKnown } from '@syrus/domain/amounts';
import type { Command } from 'commander';
import { connect } from '../client/connect';
import { jobPath, repositoryName, withQuery } from '../client/paths';
import { type JsonOption, oneLine, report, table, warn } from '../client/terminal';

export function registerBudget(program: Command): void {
  program
    .command('budget [repository-or-job]')
    .description('show spend against ceilings; set those with `syrus repo set`')
    .option('--json', 'print JSON')
    .action(show);
}

function ofRepositories(name: string | undefined): Promise<BudgetView[]> {
  const repository = name === undefined ? undefined : repositoryName(name);
  return connect(process.env).get<BudgetView[]>(withQuery('/budgets', { repository }));
}

/** So that whoever sets a ceiling learns at once if it cannot work. */
export async function warnOfBlindCeilings(name: string): Promise<void> {
  for (const { warnings } of await ofRepositories(name)) warnings.forEach((text) => warn(text));
}

async function show(name: string | undefined, options: JsonOption): Promise<void> {
  if (name !== undefined && !name.includes('/')) {
    const view = await connect(process.env).get<BudgetView>(`${jobPath(name)}/budget`);
    return report(options, view, () => linesOf(view));
  }
  const views = await ofRepositories(name);
  report(options, views, () => [
    views.map((view) => linesOf(view).join('\n')).join('\n\n') ||
      'No repository is registered. Run `syrus repo add OWNER/NAME`.',
  ]);
}

function linesOf({ repository, job, day, lines, warnings }: BudgetView): string[] {
  const labels = {
    run: job ? 'latest Run' : 'each Run',
    job: job ?? 'each Job',
    day: `${day} UTC`,
  };
  const rows = lines
    .filter(
      (line) => line.ceiling !== null || line.scope === 'day' || (job && line.scope === 'job'),
    )
    .map((line) => [
      labels[line.scope],
      line.unit === 'usd' ? 'dollars' : 'tokens',
      describeSpent(line),
      line.ceiling === null ? 'none' : describeAmount(line.ceiling, line.unit),
      noteOn(line),
    ]);
  return [
    oneLine(repository),
    ...table([['FOR', 'IN', 'SPENT', 'CEILING', 'NOTE'], ...rows]),
    ...warnings.map((warning) => `warning: ${oneLine(warning)}`),
  ];
}

function describeSpent({ spent, spentAtLeast, unknownRuns, unit }: BudgetLineView): string {
  if (spent === null && unknownRuns === 0) return '-';
  return describeKnown(spentAtLeast ?? 0, unknownRuns === 0, unit);
}

function noteOn({ reached, unknownRuns }: BudgetLineView): string {
  const runs = unknownRuns === 1 ? '1 Run has' : `${unknownRuns} Runs have`;
  return [reached && 'reached', unknownRuns > 0 && `${runs} not reported in full`]
    .filter(Boolean)
    .join('; ');
}
