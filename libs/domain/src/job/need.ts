import type { Hold, Need, ProblemCode } from '@syrus/contracts';
import { failingChecksOf } from '../ci/facts';
import { checkOverrideOf } from '../ci/override';
import { ciWaitOf } from '../ci/repair';
import { feedbackWaitOf } from '../feedback/wait';
import { hasForkApproval, isUnderForkReview } from '../fork-review/handover';
import type { Intent } from '../intent/intent';
import { manualHold } from '../pause';
import { rebaseObstacle } from '../rebase/requests';
import type { EffectiveSettings } from '../repository';
import { isOpen, type Job } from './job';
import { phaseOf } from './phase';
import { intentInHand, type Surroundings, waitOf } from './wait';

/** Whether these need a person depends on the repository's settings. See `needUnder`. */
export const provisionalNeeds = ['approved', 'repairable'] as const;
export type PossibleNeed = Need | (typeof provisionalNeeds)[number];

/**
 * What the Job needs of a person. Only its own stream is asked, so that a read model can index the
 * answer. While it has work in hand, `needOfIntent` says the rest.
 */
export function needOfJob(job: Job): PossibleNeed | undefined {
  if (!isOpen(job) || job.merging) return undefined;
  if (job.pause) return 'paused';
  if (intentInHand(job)) return undefined;
  const phase = phaseOf(job, undefined);
  if (phase === 'failed') return 'failed';
  // Accepted feedback that has brought no work has met the cap, whatever that is.
  if (feedbackWaitOf(job, 0)) return 'feedback';
  if (rebaseObstacle(job)) return 'conflict';
  if (failingChecksOf(job)?.verdict === 'introduced') return needOfChecks(job);
  if (isUnderForkReview(job)) return needOfFork(job);
  return phase === 'approved' ? needOfApproved(job) : 'review';
}

/** Checks that have all ended, and still have no repair under way, will not get one soon. */
function needOfChecks(job: Job): PossibleNeed {
  const withRepairs = { max_ci_repairs: 1, ci_grace_minutes: 0 };
  const wait = ciWaitOf(job, withRepairs, new Date(job.movedAt));
  return wait?.needsPerson || failingChecksOf(job)?.isSettled ? 'checks' : 'repairable';
}

function needOfFork(job: Job): Need | undefined {
  if (!hasForkApproval(job)) return 'fork_review';
  const isRefused = job.handoverRefusal && job.handoverRefusal.headSha === job.headSha;
  return isRefused || job.seen?.stopped ? 'landing' : undefined;
}

function needOfApproved(job: Job): PossibleNeed | undefined {
  if (!job.landing) return job.epicHold ? 'landing' : 'approved';
  const { hold } = job.landing;
  if (!hold?.needsPerson && hold?.reason !== 'main_branch') return undefined;
  const isInherited = failingChecksOf(job)?.verdict === 'inherited' && !checkOverrideOf(job);
  return isInherited && hold.reason !== 'manual' ? 'inherited_failure' : 'landing';
}

/** These are tried again without end, and only a person can mend them. */
const agentSetUpFaults: ProblemCode[] = ['agent_missing', 'agent_unauthorized'];

export function needOfIntent({ unit }: Intent): Need | undefined {
  const code = unit?.state === 'deferred' && unit.interruption?.problem.code;
  if (code && agentSetUpFaults.includes(code)) return 'agent';
  const hold = unit?.state === 'blocked' ? unit.hold : undefined;
  if (hold?.reason === 'triage' || hold?.reason === 'budget') return hold.reason;
  if (hold?.reason === 'main_branch') return 'landing';
  return hold?.reason === 'dependency' && hold.needsPerson ? 'dependency' : undefined;
}

export function needUnder(
  need: PossibleNeed,
  settings: Pick<EffectiveSettings, 'auto_merge' | 'max_ci_repairs'>,
): Need | undefined {
  if (need === 'approved') return settings.auto_merge ? undefined : 'merge';
  if (need === 'repairable') return settings.max_ci_repairs > 0 ? undefined : 'checks';
  return need;
}

export function needSince(job: Job): string {
  return job.pause?.since ?? job.landing?.since ?? job.epicHold?.since ?? job.movedAt;
}

export interface NeedCause extends Pick<Hold, 'message' | 'fix'> {
  since: string;
}

/** Its wait, unless that names something else first, such as a pause of all work. */
export function causeOfNeed(need: Need, surroundings: Surroundings): NeedCause | undefined {
  const { job, intent } = surroundings;
  const causes: Partial<Record<Need, Omit<NeedCause, 'since'>>> = {
    paused: manualHold({ job })?.hold,
    agent: intent?.unit?.interruption && { fix: '', ...intent.unit.interruption.problem },
    conflict: rebaseObstacle(job),
    landing: job.landing?.hold ?? job.epicHold,
    inherited_failure: job.landing?.hold,
  };
  const blocked = intent && needOfIntent(intent) === need ? intent.unit : undefined;
  const cause = blocked?.hold ?? causes[need] ?? waitOf(surroundings);
  const since = blocked?.since ?? needSince(job);
  return cause && { message: cause.message, fix: cause.fix, since };
}
