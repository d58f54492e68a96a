import type {
  JobRequest,
  OverlapPolicy,
  ScheduleAdded,
  ScheduledTask,
  ScheduleEvent,
  ScheduleFired,
  SkipReason,
  Timing,
} from '@syrus/contracts';
import { type Decider, type Decision, existing, Refusal } from '../decider';
import { derivedId } from '../ids';
import { changeTiming, nextTick, type TypedTiming } from './timing';

/** A tick that has fired, and whose Job may not be open yet. */
export interface Firing extends Pick<ScheduleFired, 'jobId' | 'replacesJobId'> {
  task: ScheduledTask;
  firedAt: string;
}

export interface Schedule extends ScheduleAdded {
  paused: boolean;
  removed: boolean;
  /** Outlives removal, so that a name which is used again never meets an earlier Job. */
  firedCount: number;
  firing?: Firing;
  lastJobId?: string;
  lastTick?: { at: string; skipped?: SkipReason };
}

export const schedules: Decider<Schedule, ScheduleEvent> = {
  category: 'schedule',
  version: 1,
  evolve(state, event) {
    if (event.type === 'schedule.added') {
      const { firedCount = 0, firing } = state ?? {};
      return { ...event.data, paused: false, removed: false, firedCount, firing };
    }
    const schedule = existing(state, event);
    switch (event.type) {
      case 'schedule.changed': {
        const { request, timing, overlap, nextAt } = event.data;
        return { ...schedule, task: { ...schedule.task, request }, timing, overlap, nextAt };
      }
      case 'schedule.fired': {
        const { tick, jobId, replacesJobId, nextAt } = event.data;
        const firing = { jobId, replacesJobId, task: schedule.task, firedAt: event.time };
        const lastTick = { at: event.time };
        return { ...schedule, nextAt, firedCount: tick, firing, lastJobId: jobId, lastTick };
      }
      case 'schedule.job_opened':
        return { ...schedule, firing: undefined };
      case 'schedule.skipped': {
        const { nextAt, reason } = event.data;
        return { ...schedule, nextAt, lastTick: { at: event.time, skipped: reason } };
      }
      case 'schedule.paused':
        return { ...schedule, paused: true };
      case 'schedule.unpaused':
        return { ...schedule, paused: false, nextAt: event.data.nextAt };
      case 'schedule.removed':
        return { ...schedule, removed: true };
    }
  },
};

/** The name becomes part of a branch's. */
export function readScheduleName(typed: string): string | Refusal {
  const name = typed.trim().toLowerCase();
  if (/^[a-z\d][\w-]{0,49}$/.test(name)) return name;
  return new Refusal(
    'invalid',
    `${JSON.stringify(typed.slice(0, 60))} cannot name a schedule. Use up to 50 letters, digits, ` +
      'hyphens and underscores, as in weekly-updates.',
  );
}

export function scheduleIdOf(name: string): string {
  return derivedId('schedule', name);
}

export function noSuchSchedule(name: string): Refusal {
  return new Refusal('not_found', `There is no schedule ${name}. See \`syrus schedule list\`.`);
}

export type NewSchedule = Omit<ScheduleAdded, 'nextAt'>;

function isSameTiming(left: Timing, right: Timing): boolean {
  return left.cron === right.cron && left.at === right.at && left.timeZone === right.timeZone;
}

function hasSameTerms(left: NewSchedule, right: NewSchedule): boolean {
  const termsOf = ({ task: { repositoryId, ownerId, request }, overlap }: NewSchedule): string =>
    JSON.stringify([repositoryId, ownerId, request.title, request.bodyBlob, overlap]);
  return isSameTiming(left.timing, right.timing) && termsOf(left) === termsOf(right);
}

export function addSchedule(
  schedule: Schedule | undefined,
  wanted: NewSchedule,
  now: Date,
): Decision<ScheduleEvent> {
  if (schedule?.removed === false) {
    if (hasSameTerms(schedule, wanted)) return [];
    const { task } = schedule;
    return new Refusal(
      'conflict',
      `Another schedule is named ${task.name}. Choose a new name, or change that one with ` +
        `\`syrus schedule set ${task.name}\`.`,
    );
  }
  const nextAt = firstTick(wanted.timing, now);
  if (nextAt instanceof Refusal) return nextAt;
  return [{ type: 'schedule.added', data: { ...wanted, nextAt } }];
}

function firstTick(timing: Timing, now: Date): string | Refusal {
  return (
    nextTick(timing, now) ??
    new Refusal(
      'invalid',
      `The time ${timing.at} has passed: it is now ${now.toISOString()}. ` +
        'Check the date and the time zone.',
    )
  );
}

export interface ScheduleChange extends TypedTiming {
  request?: JobRequest;
  overlap?: OverlapPolicy | null;
}

/** A tick that is due survives any change but one of the timing. */
export function changeSchedule(
  schedule: Schedule,
  change: ScheduleChange,
  now: Date,
): Decision<ScheduleEvent> {
  const timing = changeTiming(schedule.timing, change, now);
  if (timing instanceof Refusal) return timing;
  const nextAt = isSameTiming(timing, schedule.timing) ? schedule.nextAt : firstTick(timing, now);
  if (nextAt instanceof Refusal) return nextAt;
  const request = change.request ?? schedule.task.request;
  const overlap = change.overlap ?? schedule.overlap;
  const isSame = hasSameTerms(schedule, { task: { ...schedule.task, request }, timing, overlap });
  return isSame ? [] : [{ type: 'schedule.changed', data: { request, timing, overlap, nextAt } }];
}

export function pauseSchedule({ paused, nextAt, task }: Schedule): Decision<ScheduleEvent> {
  if (!nextAt) return new Refusal('conflict', `${task.name} is done, and has no tick to pause.`);
  return paused ? [] : [{ type: 'schedule.paused', data: { name: task.name } }];
}

/** Cron ticks that fell in the pause are dropped. A one-shot keeps its only tick, however late. */
export function unpauseSchedule(schedule: Schedule, now: Date): ScheduleEvent[] {
  const { paused, timing } = schedule;
  if (!paused) return [];
  const nextAt = timing.cron ? nextTick(timing, now) : schedule.nextAt;
  return [{ type: 'schedule.unpaused', data: { nextAt } }];
}

export function removeSchedule({ removed, task }: Schedule): ScheduleEvent[] {
  return removed ? [] : [{ type: 'schedule.removed', data: { name: task.name } }];
}
