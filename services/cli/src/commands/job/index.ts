import { type Command, Option } from 'commander';
import { withConfirmation } from '../../client/confirm';
import { noteOption } from '../pause';
import { accept, assign, cancel, create, pause, prioritise, reopen, run, unpause } from './actions';
import { depend, referencesOption } from './dependencies';
import { list } from './list';
import { diff, log } from './output';
import { retry } from './retry';
import { show, why } from './show';
import { watch } from './watch';

const watchHelp = 'then follow the Job, as `job watch` does';

export function registerJob(program: Command): void {
  const job = program.command('job').description('create, follow and steer Jobs');
  const command = (usage: string, description: string): Command =>
    job.command(usage).description(description).option('--json', 'print JSON');

  command('create [prompt...]', 'start a Job from a prompt, or from standard input')
    .option('--repo <repository>', 'OWNER/NAME; needed when several are registered')
    .option('--title <title>', "by default, the prompt's first line")
    .option('--priority <priority>', 'urgent, high, medium (the default) or low')
    .addOption(referencesOption('--depends-on', 'what must come first'))
    .option('--watch', watchHelp)
    .action(create);
  command('list', 'list Jobs, oldest first')
    .option('--repo <repository>', 'only those of OWNER/NAME')
    .addOption(
      new Option('--state <state>', 'only those in this state').choices(['open', 'closed']),
    )
    .action(list);
  command('show <job>', 'show a Job with its Workflows, Steps and Runs').action(show);
  command('why <job>', 'say what a Job waits for, and what would end that').action(why);
  command('log <job>', 'print the output of every Run')
    .option('--run <id>', 'only that of this Run')
    .action(log);
  command(
    'watch <job>',
    'follow Steps and output until the Job is idle; fails if the Job did',
  ).action(watch);
  command('diff <job>', "print the Job's latest diff")
    .option('--run <id>', 'that of this Run')
    .action(diff);
  command(
    'run <job> [prompt...]',
    "run the agent on the Job's work with a prompt, or standard input",
  )
    .option('--watch', watchHelp)
    .action(run);
  withConfirmation(command('retry <job...>', 'try again now; several Jobs are confirmed first'))
    .option(
      '--mode <mode>',
      'auto (the default), resume, failed_step, workflow, implementation or refresh_base',
    )
    .option('--reason <text>', 'why, for the audit trail; refresh_base needs it')
    .option('--watch', watchHelp)
    .action(retry);
  command('pause <job>', 'save its work and stop, until it is unpaused')
    .option(...noteOption)
    .action(pause);
  command('unpause <job>', 'let a paused Job carry on')
    .option('--watch', watchHelp)
    .action(unpause);
  command('priority <job> <priority>', 'urgent, high, medium or low; urgent work preempts').action(
    prioritise,
  );
  command('depend <job> [dependency...]', 'replace or change what the Job depends on')
    .addOption(referencesOption('--add', 'one more'))
    .addOption(referencesOption('--drop', 'one fewer'))
    .option('--none', 'drop them all')
    .action(depend);
  command('cancel <job>', 'stop all work on the Job, and close it').action(cancel);
  command('reopen <job>', 'reopen a closed Job that was not merged')
    .option('--watch', watchHelp)
    .action(reopen);
  command(
    'accept <job> [comment-id...]',
    'let withheld comments, by default all, into later prompts',
  ).action(accept);
  command('assign <job> <user>', 'give the Job another owner').action(assign);
}
