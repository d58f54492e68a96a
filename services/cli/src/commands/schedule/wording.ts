import type { ScheduleSummaryView, ScheduleView } from '@syrus/contracts';
import { oneLine, table } from '../../client/terminal';
import { describePhase } from '../../client/wording';

/** Such as `2030-01-31 17:30`, which is how Swedish writes a time. */
function wallTime(time: string, timeZone: string): string {
  return new Date(time).toLocaleString('sv', { timeZone, dateStyle: 'short', timeStyle: 'short' });
}

function describeTiming({ cron, at, timeZone }: ScheduleSummaryView): string {
  return cron ?? `once, ${wallTime(at ?? '', timeZone)}`;
}

function describeLastJob({ lastJob }: ScheduleSummaryView): string | null {
  return lastJob && `${lastJob.id} ${describePhase(lastJob)}`;
}

function describeLastTick({ lastTick, timeZone }: ScheduleSummaryView): string | null {
  if (!lastTick) return null;
  const outcomes = {
    last_job_open: 'skipped, because the last Job was open',
    repository_removed: 'skipped, because the repository was removed',
  };
  const outcome = lastTick.skipped ? outcomes[lastTick.skipped] : 'fired';
  return `${wallTime(lastTick.at, timeZone)}, ${outcome}`;
}

/** One sentence on what happens next. */
export function describeOutlook(schedule: ScheduleSummaryView): string {
  const { name, state, nextAt, timeZone, repository } = schedule;
  if (nextAt) return `${name} next fires at ${wallTime(nextAt, timeZone)} (${timeZone}).`;
  if (state === 'paused') return `${name} is paused until \`syrus schedule unpause ${name}\`.`;
  if (state === 'done') return `${name} is done: its one time has come.`;
  return `${name} skips its ticks until \`syrus repo add ${repository}\`.`;
}

export function scheduleTable(schedules: ScheduleSummaryView[]): string[] {
  return table([
    ['SCHEDULE', 'REPOSITORY', 'WHEN', 'TIME ZONE', 'NEXT', 'LAST JOB'],
    ...schedules.map((schedule) => [
      schedule.name,
      schedule.repository,
      describeTiming(schedule),
      schedule.timeZone,
      schedule.nextAt ? wallTime(schedule.nextAt, schedule.timeZone) : schedule.state,
      (describeLastJob(schedule) ?? '-') + (schedule.lastTick?.skipped ? ' (tick skipped)' : ''),
    ]),
  ]);
}

export function scheduleDetails(schedule: ScheduleView): string[] {
  const facts = {
    Title: schedule.title,
    Repository: schedule.repository,
    Owner: schedule.owner,
    When: `${describeTiming(schedule)} (${schedule.timeZone})`,
    Overlap: schedule.overlap,
    'Last tick': describeLastTick(schedule),
    'Last Job': describeLastJob(schedule),
  };
  return [
    oneLine(describeOutlook(schedule)),
    ...table(Object.entries(facts).flatMap(([label, value]) => (value ? [[label, value]] : []))),
    '',
    schedule.prompt.trimEnd().replace(/^/gm, '  '),
  ];
}
