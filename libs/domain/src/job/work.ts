import type { Conclusion, JobEvent, JobWorkEnded, WorkOrder } from '@syrus/contracts';
import { type Decision, Refusal } from '../decider';
import { jobName } from '../ids';
import { hasOpenPullRequest, isOpen, type Job, type PendingWork, wantedWork } from './job';
import { workRequest } from './work-events';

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

export function retryJob(job: Job): Decision<JobEvent> {
  if (attemptUnderWay(job)) {
    const name = jobName(job);
    return new Refusal(
      'conflict',
      `${name} is already being worked on. Follow it with \`syrus job watch ${name}\`.`,
    );
  }
  return refuseIfClosed(job) ?? [workRequest(job, 'retry')];
}

export function runManually(job: Job, promptBlob: string): Decision<JobEvent> {
  if (wantedWork(job).length >= maxPendingWork) {
    return new Refusal(
      'conflict',
      `${jobName(job)} has ${maxPendingWork} runs waiting, which is the limit. Let some finish.`,
    );
  }
  return refuseIfClosed(job) ?? [workRequest(job, 'manual', promptBlob)];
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
    startFrom: job.checkpoint,
  };
}

export function noteWorkStarted(job: Job, intentId: string): JobEvent[] {
  const work = job.work.find((item) => item.intentId === intentId);
  return work && !work.started ? [{ type: 'job.work_started', data: { intentId } }] : [];
}

/** Work that the Job no longer lists moves nothing. */
export function endWork(job: Job, ended: JobWorkEnded, conclusion?: Conclusion): JobEvent[] {
  const work = job.work.find((item) => item.intentId === ended.intentId);
  if (!work) return [];
  const events: JobEvent[] = [{ type: 'job.work_ended', data: ended }];
  const nothingLeft = !work.withdrawn && job.work.length === 1 && !hasOpenPullRequest(job);
  if (conclusion === 'no_changes' && nothingLeft) {
    events.push({ type: 'job.closed', data: { reason: 'no_changes' } });
  }
  return events;
}
