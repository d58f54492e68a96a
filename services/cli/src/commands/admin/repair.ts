import type { Command } from 'commander';
import { type ConfirmOptions, preflightAndConfirm, withConfirmation } from '../../client/confirm';
import { oneLine } from '../../client/terminal';

function minutesOf(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (/^0*[1-9]\d{0,5}$/.test(text.trim())) return Number(text);
  throw new Error(
    `--older-than is "${oneLine(text)}". Give a whole number of minutes, such as 120.`,
  );
}

export function registerRepairs(admin: Command): void {
  const repair = admin.command('repair').description('show a repair, and make it once confirmed');
  const add = (usage: string, description: string): Command =>
    withConfirmation(repair.command(usage).description(description)).option('--json', 'print JSON');
  const propose = async (name: string, body: object, options: ConfirmOptions): Promise<void> => {
    await preflightAndConfirm(`/admin/repairs/${name}`, body, options);
  };

  add('job-state <job>', 'repair what a Job, its Intents and its Workflows disagree on').action(
    (job: string, options: ConfirmOptions) => propose('job-state', { job: job.trim() }, options),
  );
  add('stale-work [jobs...]', 'cancel queued or running work, and leave its Job open')
    .option('--older-than <minutes>', 'only work that has not moved for this long')
    .action((names: string[], options: ConfirmOptions & { olderThan?: string }) => {
      const jobs = names.length > 0 ? names.map((name) => name.trim()) : undefined;
      return propose(
        'stale-work',
        { jobs, olderThanMinutes: minutesOf(options.olderThan) },
        options,
      );
    });
  add('terminal-units [job]', 'release the slots and locks of attempts that are over').action(
    (job: string | undefined, options: ConfirmOptions) =>
      propose('terminal-units', { job: job?.trim() }, options),
  );
}
