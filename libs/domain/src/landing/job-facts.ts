import type {
  Hold,
  JobEvent,
  JobLandingChanged,
  JobMergeCommitted,
  JobMergeTraced,
} from '@syrus/contracts';
import { isApproved } from '../approval/judgement';
import { type Decision, Refusal, type Timed } from '../decider';
import { jobName } from '../ids';
import type { Job } from '../job/job';
import { isSameHold } from '../pool';

export interface LandingFacts {
  /** Set while it is in a landing queue. It follows the queue, and so authorises nothing. */
  landing?: JobLandingChanged & { since: string };
  /** Why its Epic cannot enter one until a person acts. It follows the Epic and its other Jobs. */
  epicHold?: Hold & { since: string };
  /** From just before the merge is asked for. It stays, unless the merge turns out not to be. */
  merging?: JobMergeCommitted;
  mergeTrace?: JobMergeTraced & { tracedAt: string };
}

export function evolveLandingFacts(job: Job, event: Timed<JobEvent>): Job {
  switch (event.type) {
    case 'job.landing_changed':
      return { ...job, landing: { ...event.data, since: event.time } };
    case 'job.landing_left':
      return { ...job, landing: undefined };
    case 'job.epic_hold_changed':
      return { ...job, epicHold: event.data.hold && { ...event.data.hold, since: event.time } };
    case 'job.closed':
      return { ...job, landing: undefined, epicHold: undefined };
    case 'job.merge_committed':
      return { ...job, merging: event.data };
    case 'job.merge_traced':
      return { ...job, mergeTrace: { ...event.data, tracedAt: event.time } };
    case 'job.merge_released':
    case 'job.reopened':
      return { ...job, merging: undefined };
    default:
      return job;
  }
}

/** `undefined` says that the Job is in no queue. */
export function followQueue(job: Job, standing: JobLandingChanged | undefined): JobEvent[] {
  const known = job.landing;
  if (job.closureReason) return [];
  if (!standing) {
    return known ? [{ type: 'job.landing_left', data: { queueId: known.queueId } }] : [];
  }
  const fields = ['queueId', 'entryId', 'attemptId'] as const;
  const isKnown =
    fields.every((field) => known?.[field] === standing[field]) &&
    isSameHold(known?.hold, standing.hold);
  return isKnown ? [] : [{ type: 'job.landing_changed', data: standing }];
}

export function followEpicHold(job: Job, hold: Hold | undefined): JobEvent[] {
  if (job.closureReason || isSameHold(job.epicHold, hold)) return [];
  return [{ type: 'job.epic_hold_changed', data: { hold } }];
}

/** Whether it holds a copy of the lander's view, which the lander must keep true. */
export function isKnownToLander({ landing, merging, epicHold }: Job): boolean {
  return Boolean(landing ?? merging ?? epicHold);
}

/**
 * The Job's own fence before a merge. A withdrawal, feedback or a cancellation comes either before
 * it, and prevents the merge, or after it, and is refused.
 */
export function commitToLanding(job: Job, attemptId: string, headSha: string): Decision<JobEvent> {
  const reason = reasonNotToLand(job, headSha);
  if (reason) return new Refusal('conflict', `${jobName(job)} ${reason}.`);
  const isKnown = job.merging?.attemptId === attemptId && job.merging.headSha === headSha;
  return isKnown ? [] : [{ type: 'job.merge_committed', data: { attemptId, headSha } }];
}

function reasonNotToLand(job: Job, headSha: string): string | undefined {
  if (job.closureReason) return `is closed (${job.closureReason})`;
  if (job.headSha !== headSha) return `is no longer at ${headSha.slice(0, 7)}`;
  if (!isApproved(job)) return 'is no longer approved';
  if (job.pause) return 'is paused';
  return job.work.some(({ withdrawn }) => !withdrawn) ? 'has work to do first' : undefined;
}

/** For when the forge is known not to have merged it. */
export function releaseFromLanding(job: Job, attemptId: string): JobEvent[] {
  if (job.merging?.attemptId !== attemptId) return [];
  return [{ type: 'job.merge_released', data: { attemptId } }];
}

export function noteMergeTrace(job: Job, data: JobMergeTraced): JobEvent[] {
  return job.mergeTrace?.commitSha === data.commitSha ? [] : [{ type: 'job.merge_traced', data }];
}

/** Whether Syrus had cleared that head and asked for its merge. A train's head is no member's. */
export function wasMergedBySyrus({ merging, landedInTrain }: Job, pullHeadSha: string): boolean {
  return merging !== undefined && merging.headSha === (landedInTrain?.headSha ?? pullHeadSha);
}

export function refuseIfMerging(job: Job): Refusal | undefined {
  if (!job.merging || job.closureReason) return undefined;
  const name = jobName(job);
  return new Refusal(
    'conflict',
    `The merge of ${name} is under way, and cannot be called back. See \`syrus job why ${name}\`.`,
  );
}
