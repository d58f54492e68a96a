import type { PauseView } from '@syrus/contracts';
import type { Command } from 'commander';
import { connect } from '../client/connect';
import { repositoryName, repositoryPath } from '../client/paths';
import { type JsonOption, report, table } from '../client/terminal';

type Options = JsonOption & { note?: string };

export const noteOption = ['--note <text>', 'why, for whoever finds it paused'] as const;

export function registerPause(program: Command): void {
  program
    .command('pause')
    .description('pause all work; running Steps save theirs and stop')
    .option(...noteOption)
    .option('--json', 'print JSON')
    .action((options: Options) => change('/pause', options, 'All work is paused.'));
  program
    .command('unpause')
    .description('end the pause of all work')
    .option('--json', 'print JSON')
    .action((options: Options) => change('/unpause', options, 'The pause of all work is over.'));
  program
    .command('pauses')
    .description('list what is paused')
    .option('--json', 'print JSON')
    .action(async (options: Options) => {
      const pauses = await connect(process.env).get<PauseView[]>('/pauses');
      report(options, pauses, () => pauseLines(pauses));
    });
}

export function registerRepoPause(repo: Command): void {
  repo
    .command('pause <repository>')
    .description("pause a repository's work; new Jobs are still taken in, and wait")
    .option(...noteOption)
    .option('--json', 'print JSON')
    .action((name: string, options: Options) =>
      change(`${repositoryPath(name)}/pause`, options, `${repositoryName(name)} is paused.`),
    );
  repo
    .command('unpause <repository>')
    .description("end a repository's pause")
    .option('--json', 'print JSON')
    .action((name: string, options: Options) =>
      change(
        `${repositoryPath(name)}/unpause`,
        options,
        `The pause of ${repositoryName(name)} is over.`,
      ),
    );
}

async function change(path: string, options: Options, outcome: string): Promise<void> {
  const pauses = await connect(process.env).post<PauseView[]>(path, { note: options.note });
  report(options, pauses, () => [outcome, ...pauseLines(pauses)]);
}

function pauseLines(pauses: PauseView[]): string[] {
  if (pauses.length === 0) return ['Nothing is paused.'];
  return table([
    ['PAUSED', 'BY', 'SINCE', 'NOTE'],
    ...pauses.map(({ scope, by, since, note }) => [scope, by, since, note ?? '']),
  ]);
}
