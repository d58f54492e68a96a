import type {
  Checkpoint,
  ClosureReason,
  CommentVersion,
  Dependency,
  JobEvent,
  JobOpened,
  JobPullRequest,
  JobRetried,
  JobRetryDropped,
  JobWorkEnded,
  JobWorkRequested,
  Problem,
  Trigger,
} from '@syrus/contracts';
import { type Decider, existing, type Timed } from '../decider';
import type { Erased } from '../erasure/holders';
import type { Pause } from '../pause';
import { isUpkeep } from '../rebase/upkeep';
import { type Facets, facets } from './facets';
import { isSameIssue } from './references';
import { countOutcome, type FailureCounts, noFailures } from './runaway';
import { afterPruning, type Pruning, withoutCheckpoint } from './pruning';
import { isSamePullRequest } from './target';

export interface PendingWork extends JobWorkRequested {
  started: boolean;
  withdrawn: boolean;
  /** Its result was found on the forge after a restore, so how it ends is of no account. */
  isAdopted?: boolean;
  /** The head of the pull request, if this work was in hand in a backup that was restored. */
  headAtBackup?: string;
}

export interface Job extends JobOpened, Facets {
  createdAt: string;
  /** Set exactly while the Job is closed. */
  closureReason?: ClosureReason;
  pause?: Pause;
  /** When it last asked for work, ended some, closed or reopened. */
  movedAt: string;
  /** Done one at a time, first to last, so that each builds on the checkpoint before it. */
  work: PendingWork[];
  requestCount: number;
  /** Of its latest manual runs. */
  requestKeys?: string[];
  everStarted: boolean;
  startedAt?: string;
  firstPullAt?: string;
  mergedAt?: string;
  /** How the last attempt at the Job's request ended. Manual and unstarted work do not count. */
  lastAttempt?: { outcome: JobWorkEnded['outcome']; problem?: Problem };
  /** Of the last work that started and ended, manual work included, since it was last opened. */
  lastIntentId?: string;
  lastTrigger?: Trigger;
  failures: FailureCounts;
  /** Every retry that it has launched or dropped. */
  retryIds: string[];
  lastRetry?: JobRetried & { at: string };
  /** Until it is retried again. */
  droppedRetry?: JobRetryDropped;
  checkpoint?: Checkpoint;
  /** Why it has no checkpoint, until it has a new one. */
  checkpointPrunedAt?: string;
  pruning?: Pruning;
  erased?: Erased;
  pushedSha?: string;
  /** The id of the Job on whose branch the pushed commit is built. */
  stackedOn?: string;
  pullRequest?: JobPullRequest;
  /** Of the Jobs that it depends on, or once did. */
  everParentIds?: string[];
  earlierPullNumbers: number[];
  earlierUpstreamPullNumbers?: number[];
  earlierActivationIds: string[];
  acceptedComments: CommentVersion[];
}

export const jobs: Decider<Job, JobEvent> = {
  category: 'job',
  version: 18,
  evolve(state, event) {
    if (event.type === 'job.opened') {
      return {
        ...event.data,
        everParentIds: withParentIds([], event.data.dependencies),
        createdAt: event.time,
        movedAt: event.time,
        work: [],
        requestCount: 0,
        everStarted: false,
        failures: noFailures,
        retryIds: [],
        earlierPullNumbers: [],
        earlierActivationIds: [],
        acceptedComments: [],
      };
    }
    const job = evolveCore(existing(state, event), event);
    return facets.reduce((current, evolve) => evolve(current, event), job);
  },
};

function evolveCore(job: Job, event: Timed<JobEvent>): Job {
  switch (event.type) {
    case 'job.issue_changed':
      return { ...job, issue: job.issue && { ...job.issue, status: event.data } };
    case 'job.issue_activated': {
      const { activation, request } = event.data;
      const issue = existing(job.issue, event);
      const earlierActivationIds = [...job.earlierActivationIds, issue.activation.id];
      return { ...job, request, issue: { ...issue, activation }, earlierActivationIds };
    }
    case 'job.comment_accepted':
      return { ...job, acceptedComments: [...job.acceptedComments, event.data] };
    case 'job.dependencies_changed':
      return withDependencies(job, event.data.dependencies);
    case 'job.dependency_observed': {
      const dependencies = job.dependencies?.map((known) =>
        isSameIssue(known.issue, event.data.issue) ? event.data : known,
      );
      return withDependencies(job, dependencies);
    }
    case 'job.owner_changed':
      return { ...job, ownerId: event.data.ownerId };
    case 'job.priority_changed':
      return { ...job, priority: event.data.priority };
    case 'job.paused':
      return { ...job, pause: { ...event.data, since: event.time } };
    case 'job.unpaused':
      return { ...job, pause: undefined };
    case 'job.retried': {
      const lastRetry = { ...event.data, at: event.time };
      return { ...withRetryId(job, lastRetry), lastRetry, droppedRetry: undefined };
    }
    case 'job.retry_dropped':
      return { ...withRetryId(job, event.data), droppedRetry: event.data };
    case 'job.work_requested': {
      const work = [...job.work, { ...event.data, started: false, withdrawn: false }];
      const { requestKey } = event.data;
      const keys = requestKey && {
        requestKeys: [...(job.requestKeys ?? []), requestKey].slice(-20),
      };
      return { ...job, ...keys, work, requestCount: job.requestCount + 1, movedAt: event.time };
    }
    case 'job.work_started':
      return {
        ...markWork(job, event.data.intentId, { started: true }),
        everStarted: true,
        startedAt: job.startedAt ?? event.time,
      };
    case 'job.work_withdrawn':
      return markWork(job, event.data.intentId, { withdrawn: true });
    case 'job.work_ended':
      return { ...afterWork(job, event.data), movedAt: event.time };
    case 'job.branch_pushed':
      return { ...job, pushedSha: event.data.headSha, stackedOn: event.data.stackedOn };
    case 'job.pull_request_changed':
      return { ...withPullRequest(job, event.data), firstPullAt: job.firstPullAt ?? event.time };
    case 'job.closed':
      return {
        ...job,
        closureReason: event.data.reason,
        movedAt: event.time,
        mergedAt: event.data.reason === 'pr_merged' ? event.time : undefined,
      };
    case 'job.reopened': {
      // Anything but an operator's word could be part of the very loop that the guard stopped.
      const isPardon = job.closureReason === 'too_many_failures' && event.data.by === 'operator';
      const failures = isPardon ? noFailures : job.failures;
      return {
        ...job,
        closureReason: undefined,
        lastIntentId: undefined,
        pruning: undefined,
        failures,
        movedAt: event.time,
      };
    }
    case 'job.checkpoints_pruned':
      return afterPruning(job, event.data.blobs, event.time);
    case 'job.pruning_finished':
      return { ...job, pruning: { at: event.time, undeletedBlobs: [] } };
    case 'job.content_erased':
      return {
        ...withoutCheckpoint(job, event.time),
        erased: { erasureId: event.data.erasureId, at: event.time, restedSince: job.movedAt },
      };
    case 'job.work_restored':
      return { ...job, work: job.work.map((it) => ({ ...it, headAtBackup: event.data.headSha })) };
    case 'job.work_adopted':
      return {
        ...job,
        branch: event.data.branch,
        pushedSha: event.data.headSha,
        stackedOn: event.data.stackedOn,
        earlierPullNumbers: [...job.earlierPullNumbers, ...event.data.earlierPullNumbers],
        checkpoint: undefined,
        everStarted: true,
        lastAttempt: { outcome: 'succeeded' },
        work: job.work.map((item) => ({ ...item, isAdopted: true })),
      };
    default:
      return job;
  }
}

function withRetryId(job: Job, { retryId }: { retryId: string }): Job {
  return job.retryIds.includes(retryId) ? job : { ...job, retryIds: [...job.retryIds, retryId] };
}

function withParentIds(known: string[] = [], dependencies: Dependency[] = []): string[] {
  return [...new Set([...known, ...dependencies.flatMap(({ jobId }) => jobId ?? [])])];
}

function withDependencies(job: Job, dependencies: Dependency[] | undefined): Job {
  return { ...job, dependencies, everParentIds: withParentIds(job.everParentIds, dependencies) };
}

function markWork(job: Job, intentId: string, change: Partial<PendingWork>): Job {
  const work = job.work.map((item) => (item.intentId === intentId ? { ...item, ...change } : item));
  return { ...job, work };
}

function afterWork(job: Job, ended: JobWorkEnded): Job {
  const { intentId, outcome, problem, checkpoint, startedAfresh } = ended;
  const work = job.work.find((item) => item.intentId === intentId);
  if (isUpkeep(work?.trigger) || work?.isAdopted)
    return { ...job, work: job.work.filter((item) => item !== work) };
  const wasAttempt = work?.trigger !== 'manual' && (work?.started || !work?.withdrawn);
  return {
    ...job,
    ...(work?.started && { lastIntentId: intentId, lastTrigger: work.trigger }),
    failures: work?.withdrawn ? job.failures : countOutcome(job.failures, outcome),
    work: job.work.filter((item) => item.intentId !== intentId),
    checkpoint: checkpoint ?? (startedAfresh ? undefined : job.checkpoint),
    checkpointPrunedAt: checkpoint ? undefined : job.checkpointPrunedAt,
    lastAttempt: wasAttempt ? { outcome, problem } : job.lastAttempt,
  };
}

function withPullRequest(job: Job, pullRequest: JobPullRequest): Job {
  const previous = job.pullRequest;
  if (!previous || isSamePullRequest(previous, pullRequest)) return { ...job, pullRequest };
  const list = previous.isUpstream ? 'earlierUpstreamPullNumbers' : 'earlierPullNumbers';
  return { ...job, pullRequest, seen: undefined, [list]: [...(job[list] ?? []), previous.number] };
}

export function isOpen(job: Job): boolean {
  return job.closureReason === undefined;
}

export function hasOpenPullRequest(job: Job): boolean {
  return job.pullRequest?.state === 'open';
}

export function wantedWork(job: Job): PendingWork[] {
  return job.work.filter((item) => !item.withdrawn);
}

/** Closed pull requests of earlier attempts, which must not be taken for this attempt's. */
export function supersededPullNumbers({ earlierPullNumbers, pullRequest }: Job): number[] {
  const isClosedHere = pullRequest?.state === 'closed' && !pullRequest.isUpstream;
  return [...earlierPullNumbers, ...(isClosedHere ? [pullRequest.number] : [])];
}
