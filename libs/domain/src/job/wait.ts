import type { Hold, Problem, WaitView } from '@syrus/contracts';
import { jobName } from '../ids';
import type { Intent, Unit } from '../intent/intent';
import { manualHold, type Pausable } from '../pause';
import { type Pool, sharesLock } from '../pool';
import { type Repository, settingsOf } from '../repository';
import { isOpen, type Job } from './job';
import { phaseOf } from './phase';

/** Whatever waits is looked at again on each whole minute, if nothing has woken it before. */
export const recheckMs = 60_000;

export interface Surroundings {
  job: Job;
  /** That of the Job's first pending work. */
  intent: Intent | undefined;
  repository: Repository;
  pool: Pool | undefined;
  instance: Pausable | undefined;
  now: Date;
}

export function nextCheckAt(now: Date, until?: string): string {
  const roundMs = (Math.floor(now.getTime() / recheckMs) + 1) * recheckMs;
  return new Date(until ? Math.min(roundMs, Date.parse(until)) : roundMs).toISOString();
}

/** What an open Job waits for, unless its Unit is running. */
export function waitOf(surroundings: Surroundings): WaitView | undefined {
  const { job, intent, now } = surroundings;
  if (!isOpen(job)) return undefined;
  if (job.work.length === 0) return waitForPerson(job);
  const unit = intent?.unit;
  if (unit?.state === 'running' || unit?.state === 'ended') return undefined;

  const paused = manualHold(surroundings);
  if (paused) return { ...viewOf(paused.hold, paused.since, now), nextCheckAt: null };
  if (!intent || !unit || unit.hold?.reason === 'manual') {
    return viewOf(unseen, unit?.since ?? job.movedAt, now);
  }
  if (unit.hold) return viewOf(unit.hold, unit.since, now);
  if (unit.state === 'deferred') return waitForAttempt(job, unit);
  return viewOf(holdOfWaiting(intent, surroundings), unit.since, now);
}

const unseen: Hold = {
  reason: 'admission',
  message: 'The scheduler has not looked at it yet.',
  fix: 'If this lasts, check that a scheduler is running.',
};

function viewOf({ reason, message, fix, until }: Hold, since: string, now: Date): WaitView {
  return { reason, message, fix, since, nextCheckAt: nextCheckAt(now, until) };
}

function waitForPerson(job: Job): WaitView {
  const wait = { since: job.movedAt, nextCheckAt: null };
  if (phaseOf(job, undefined) === 'implemented') {
    const message = `Pull request #${job.pullRequest?.number} awaits review.`;
    return { ...wait, reason: 'review', message, fix: `Review it at ${job.pullRequest?.url}.` };
  }
  const { message = 'Its work was cancelled.', fix }: Partial<Problem> =
    job.lastAttempt?.problem ?? {};
  const retry = `Run \`syrus job retry ${jobName(job)}\` to try again.`;
  return { ...wait, reason: 'operator', message, fix: fix ?? retry };
}

function waitForAttempt(job: Job, { interruption, since }: Unit): WaitView {
  const { problem, dueAt = null } = interruption ?? {};
  const retry = `It is tried again at ${dueAt}, or now with \`syrus job retry ${jobName(job)}\`.`;
  return {
    reason:
      problem?.code === 'agent_usage_limit' || problem?.code === 'provider_held'
        ? 'provider'
        : 'retry',
    message: problem?.message ?? '',
    fix: interruption?.budget ? retry : (problem?.fix ?? retry),
    since,
    nextCheckAt: dueAt,
  };
}

function holdOfWaiting(intent: Intent, { job, repository, pool }: Surroundings): Hold {
  if (pool?.hold && pool.hold.reason !== 'manual') return pool.hold;
  const others = pool?.grants.filter(({ intentId }) => intentId !== intent.intentId) ?? [];
  const problem = intent.unit?.interruption?.problem;
  if (problem?.code === 'preempted') {
    return { reason: 'preempted', message: problem.message, fix: problem.fix ?? '' };
  }
  if (others.some((held) => sharesLock(held, intent))) {
    const message = `Other work holds its branch, ${job.branch}.`;
    return { reason: 'admission', message, fix: 'It starts when that work ends.' };
  }
  const slots = settingsOf(repository).max_concurrent_workflows;
  if (others.length < slots) return unseen;
  const { fullName } = repository.description;
  return {
    reason: 'admission',
    message: `${fullName} has no free slot (${others.length} of ${slots} in use).`,
    fix: `It starts in its turn, or sooner with \`syrus job priority ${jobName(job)} urgent\` or a higher max_concurrent_workflows.`,
  };
}
