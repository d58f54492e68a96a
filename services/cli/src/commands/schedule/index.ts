import type { ScheduleSummaryView, ScheduleView } from '@syrus/contracts';
import { type Command, Option } from 'commander';
import { connect } from '../../client/connect';
import { promptOf } from '../../client/input';
import { repositoryName } from '../../client/paths';
import { type JsonOption, oneLine, print, report } from '../../client/terminal';
import { describeOutlook, scheduleDetails, scheduleTable } from './wording';

export function registerSchedule(program: Command): void {
  const schedule = program.command('schedule').description('start Jobs at set times');
  const command = (usage: string, description: string): Command =>
    schedule.command(usage).description(description).option('--json', 'print JSON');

  withTerms(
    command('add <name> [prompt...]', 'schedule a prompt, or standard input; safe to repeat'),
  )
    .option('--repo <repository>', 'OWNER/NAME; needed when several are registered')
    .action(add);
  withTerms(
    command(
      'set <name> [prompt...]',
      'change what is given; - reads the prompt from standard input',
    ),
  ).action(set);
  command('list', 'list the schedules').action(list);
  command('show <name>', 'show a schedule with its prompt and last tick').action(show);
  command('pause <name>', 'stop firing').action(steer('pause'));
  command('unpause <name>', 'fire again, from the next tick').action(steer('unpause'));
  command('run <name>', 'start its Job now').action(run);
  schedule
    .command('remove <name>')
    .description('remove a schedule, and leave its Jobs as they are')
    .action(remove);
}

function withTerms(command: Command): Command {
  const overlap = 'what a tick does while the last Job is open; a new schedule skips';
  return command
    .option('--cron <line>', 'five fields in quotes, as in "0 9 * * MON-FRI"')
    .option('--at <time>', 'fire once, as in "2030-01-31 17:30"')
    .option('--time-zone <zone>', "an IANA name; a new schedule takes this machine's")
    .addOption(new Option('--overlap <policy>', overlap).choices(['skip', 'pile', 'replace']))
    .option('--title <title>', "of each Job; by default, the prompt's first line");
}

function schedulePath(name: string): string {
  if (/^[\w-]+$/.test(name.trim())) return `/schedules/${name.trim()}`;
  throw new Error(`"${oneLine(name)}" does not name a schedule. See \`syrus schedule list\`.`);
}

interface Terms extends JsonOption {
  cron?: string;
  at?: string;
  timeZone?: string;
  overlap?: string;
  title?: string;
}

async function add(
  name: string,
  words: string[],
  options: Terms & { repo?: string },
): Promise<void> {
  const { cron, at, overlap, title, repo } = options;
  const added = await connect(process.env).post<ScheduleView>('/schedules', {
    name,
    cron,
    at,
    timeZone: options.timeZone ?? Intl.DateTimeFormat().resolvedOptions().timeZone,
    overlap,
    title,
    repository: repo === undefined ? undefined : repositoryName(repo),
    prompt: await promptOf(words),
  });
  report(options, added, () => [describeOutlook(added)]);
}

async function set(name: string, words: string[], options: Terms): Promise<void> {
  const { cron, at, timeZone, overlap, title } = options;
  const prompt = words.length > 0 ? await promptOf(words) : undefined;
  const change = { cron, at, timeZone, overlap, title, prompt };
  if (Object.values(change).every((value) => value === undefined)) {
    throw new Error(
      'Say what to change: a prompt, --cron, --at, --time-zone, --overlap or --title.',
    );
  }
  const changed = await connect(process.env).patch<ScheduleView>(schedulePath(name), change);
  report(options, changed, () => [describeOutlook(changed)]);
}

async function list(options: JsonOption): Promise<void> {
  const schedules = await connect(process.env).get<ScheduleSummaryView[]>('/schedules');
  report(options, schedules, () =>
    schedules.length > 0
      ? scheduleTable(schedules)
      : ['No schedules. Run `syrus schedule add NAME --cron "0 9 * * MON" PROMPT`.'],
  );
}

async function show(name: string, options: JsonOption): Promise<void> {
  const schedule = await connect(process.env).get<ScheduleView>(schedulePath(name));
  report(options, schedule, () => scheduleDetails(schedule));
}

function steer(action: 'pause' | 'unpause'): (name: string, options: JsonOption) => Promise<void> {
  return async (name, options) => {
    const changed = await connect(process.env).post<ScheduleView>(
      `${schedulePath(name)}/${action}`,
    );
    report(options, changed, () => [describeOutlook(changed)]);
  };
}

async function run(name: string, options: JsonOption): Promise<void> {
  const schedule = await connect(process.env).post<ScheduleView>(`${schedulePath(name)}/run`);
  const job = schedule.lastJob?.id ?? 'A Job';
  report(options, schedule, () => [`${job} is created in ${schedule.repository}.`]);
}

async function remove(name: string): Promise<void> {
  await connect(process.env).delete(schedulePath(name));
  print(`${name.trim()} is removed. Its Jobs stay as they are.`);
}
