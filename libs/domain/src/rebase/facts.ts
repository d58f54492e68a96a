import type {
  JobConflictSeen,
  JobEvent,
  JobWorkEnded,
  Problem,
  RebaseOrder,
} from '@syrus/contracts';
import type { Timed } from '../decider';
import type { Job } from '../job/job';

export interface Rebasing {
  /** The keys of the latest attempts. */
  tried: string[];
  /** Automatic rebases that pushed or did not succeed, since an operator last asked for one. */
  spent: number;
  inHand?: { intentId: string; key?: string; hasPushed?: boolean; isWithdrawn?: boolean };
  /** Of the last rebase, which left the branch at this commit. */
  failure?: { problem: Problem; headSha?: string };
}

export interface RebaseFacts {
  rebasing?: Rebasing;
  conflict?: JobConflictSeen;
  /** The latest commits that its branch was at, oldest first. */
  branchHeads?: string[];
  /** The last of them that may not descend from the one before: a rebase, or someone's push. */
  lastMove?: { sha: string; at: string };
  restackedOnSha?: string;
  /** Its pull request, while that is one which was lost with its base. */
  lostPullNumber?: number;
  /** The latest published commits that no person made. */
  ownCommits?: string[];
}

const maxTried = 20;
const maxBranchHeads = 50;
export const maxOwnCommits = 200;

export function attemptKey({ cause, headSha, baseSha }: Omit<RebaseOrder, 'members'>): string {
  return `${cause} ${headSha} ${baseSha}`;
}

export function evolveRebaseFacts(job: Job, event: Timed<JobEvent>): Job {
  const { rebasing = { tried: [], spent: 0 } } = job;
  const { inHand } = rebasing;
  const withRebasing = (change: Partial<Rebasing>): Job => ({
    ...job,
    rebasing: { ...rebasing, ...change },
  });
  switch (event.type) {
    case 'job.conflict_seen':
      return { ...job, conflict: event.data };
    case 'job.pull_request_seen': {
      const { headSha } = event.data;
      const isNew = job.branchHeads !== undefined && job.branchHeads.at(-1) !== headSha;
      return withHead(job, headSha, isNew ? event.time : undefined);
    }
    case 'job.branch_pushed': {
      const { headSha, rebasedFromSha, wasThere } = event.data;
      if (rebasedFromSha) {
        const noted = withRebasing({ inHand: inHand && { ...inHand, hasPushed: true } });
        return withHead(noted, headSha, event.time);
      }
      if (wasThere) return withHead(job, headSha);
      const ownCommits = [...(job.ownCommits ?? []), headSha].slice(-maxOwnCommits);
      return withHead({ ...job, ownCommits }, headSha);
    }
    case 'job.restacked': {
      const { baseSha: restackedOnSha, stackedOn, ownCommits = job.ownCommits } = event.data;
      return { ...job, restackedOnSha, stackedOn, ownCommits };
    }
    case 'job.work_requested': {
      const { intentId, rebase } = event.data;
      if (!rebase) return job;
      if (rebase.cause === 'operator') {
        return withRebasing({ inHand: { intentId }, spent: 0, failure: undefined });
      }
      const key = attemptKey(rebase);
      const tried = [...rebasing.tried, key].slice(-maxTried);
      return withRebasing({ inHand: { intentId, key }, tried, failure: undefined });
    }
    case 'job.work_withdrawn':
      return inHand?.intentId === event.data.intentId
        ? withRebasing({ inHand: { ...inHand, isWithdrawn: true } })
        : job;
    case 'job.work_ended':
      return inHand?.intentId === event.data.intentId
        ? withRebasing(afterRebase(job, rebasing, event.data))
        : job;
    // Its closing may have cancelled an attempt, which nothing else would ask for again.
    case 'job.reopened':
      return job.rebasing ? withRebasing({ tried: [] }) : job;
    case 'job.pull_request_lost': {
      const pullRequest = job.pullRequest && { ...job.pullRequest, state: 'closed' as const };
      return { ...job, pullRequest, lostPullNumber: event.data.number, mergedAt: undefined };
    }
    case 'job.pull_request_changed':
      return { ...job, lostPullNumber: undefined };
    default:
      return job;
  }
}

function withHead(job: Job, sha: string, movedAt?: string): Job {
  const others = (job.branchHeads ?? []).filter((head) => head !== sha);
  const branchHeads = [...others, sha].slice(-maxBranchHeads);
  return { ...job, branchHeads, lastMove: movedAt ? { sha, at: movedAt } : job.lastMove };
}

function afterRebase(
  { conflict, headSha }: Job,
  { inHand, tried, spent }: Rebasing,
  { outcome, problem }: JobWorkEnded,
): Rebasing {
  const isFree = !inHand?.key || (outcome === 'succeeded' && !inHand.hasPushed);
  const after = { tried, spent: isFree ? spent : spent + 1, inHand: undefined };
  // The closing of another Job in its stack cancelled it, so this pair has not had its attempt.
  if (outcome === 'cancelled' && !inHand?.isWithdrawn) {
    return { ...after, tried: tried.filter((key) => key !== inHand?.key) };
  }
  if (!problem) return after;
  // Whatever it was asked for, it has met the conflict that is known.
  const met = conflict ? [attemptKey({ cause: 'conflict', ...conflict })] : [];
  return {
    ...after,
    tried: [...new Set([...tried, ...met])].slice(-maxTried),
    failure: { problem, headSha },
  };
}
