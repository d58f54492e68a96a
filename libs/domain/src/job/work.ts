import type { Conclusion, JobEvent, JobWorkEnded, Retry, WorkOrder } from '@syrus/contracts';
import { type Decision, Refusal } from '../decider';
import { jobName } from '../ids';
import { hasOpenPullRequest, isOpen, type Job, type PendingWork, wantedWork } from './job';
import { countOutcome, defaultFailureLimits, type FailureCounts, isRunaway } from './runaway';
import { withdrawal, workRequest } from './work-events';

export const maxPendingWork = 20;

export function refuseIfClosed(job: Job): Refusal | undefined {
  if (isOpen(job)) return undefined;
  const name = jobName(job);
  const fix =
    job.closureReason === 'pr_merged'
      ? 'Create a new Job for more work.'
      : `Run \`syrus job reopen ${name}\` first.`;
  return new Refusal('conflict', `${name} is closed (${job.closureReason}). ${fix}`);
}

export function attemptUnderWay(job: Job): PendingWork | undefined {
  return wantedWork(job).find((item) => item.trigger !== 'manual');
}

export function underWay(job: Job): Refusal {
  const name = jobName(job);
  const message = job.pause
    ? `${name} is paused. Run \`syrus job unpause ${name}\` to resume it.`
    : `${name} is already being worked on. See \`syrus job why ${name}\`.`;
  return new Refusal('conflict', message);
}

/** Asks for a new Workflow. */
export function retryJob(job: Job, retry?: Retry): Decision<JobEvent> {
  if (attemptUnderWay(job)) return underWay(job);
  const trigger = retry?.mode === 'refresh_base' ? 'refresh_base' : 'retry';
  return refuseIfClosed(job) ?? [workRequest(job, trigger, { retry })];
}

export function runManually(job: Job, promptBlob: string): Decision<JobEvent> {
  if (wantedWork(job).length >= maxPendingWork) {
    return new Refusal(
      'conflict',
      `${jobName(job)} has ${maxPendingWork} runs waiting, which is the limit. Let some finish.`,
    );
  }
  return refuseIfClosed(job) ?? [workRequest(job, 'manual', { promptBlob })];
}

export function orderFor(job: Job, work: PendingWork): WorkOrder {
  return {
    trigger: work.trigger,
    subject: { kind: 'job', id: job.jobId },
    jobIds: [job.jobId],
    repositoryId: job.repositoryId,
    branch: job.branch,
    priority: job.priority,
    promptBlob: work.promptBlob,
    startFrom: work.retry?.mode === 'implementation' ? undefined : job.checkpoint,
    retry: work.retry,
  };
}

export function noteWorkStarted(job: Job, intentId: string): JobEvent[] {
  const work = job.work.find((item) => item.intentId === intentId);
  return work && !work.started ? [{ type: 'job.work_started', data: { intentId } }] : [];
}

/** Work that the Job no longer lists moves nothing, nor does an end from before its revival. */
export function endWork(
  job: Job,
  ended: JobWorkEnded,
  conclusion?: Conclusion,
  limits: FailureCounts = defaultFailureLimits,
): JobEvent[] {
  const work = job.work.find((item) => item.intentId === ended.intentId);
  if (!work || work.revival !== ended.revival) return [];
  const events: JobEvent[] = [{ type: 'job.work_ended', data: ended }];
  const nothingLeft = !work.withdrawn && job.work.length === 1 && !hasOpenPullRequest(job);
  if (conclusion === 'no_changes' && nothingLeft) {
    events.push({ type: 'job.closed', data: { reason: 'no_changes' } });
  }
  const hasFailed = ended.outcome === 'failed' && !work.withdrawn;
  if (hasFailed && isRunaway(countOutcome(job.failures, 'failed'), limits)) {
    const others = wantedWork(job).filter((item) => item !== work);
    events.push(...others.map(withdrawal));
    events.push({ type: 'job.closed', data: { reason: 'too_many_failures' } });
  }
  return events;
}
