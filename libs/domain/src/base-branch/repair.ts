import type { BaseBranchEvent, BaseRepairRequested } from '@syrus/contracts';
import { derivedId } from '../ids';
import { isOpen, type Job } from '../job/job';
import type { BaseBranch } from './base-branch';

/** A check that no commit can mend must not cost an agent's Run for every commit. */
export const maxRepairsPerBreakage = 3;

export function baseRepairJobId(repositoryId: string, sha: string): string {
  return derivedId('base-repair', repositoryId, sha);
}

/** `lastJob` is the Job of `lastRepair`, as it was read just before. */
export function wantsRepair(base: BaseBranch, sha: string, lastJob: Job | undefined): boolean {
  const { head, breakage, override, lastRepair } = base;
  if (head?.sha !== sha || head.verdict !== 'red' || !breakage || override) return false;
  if (breakage.repairCount >= maxRepairsPerBreakage) return false;
  if (!lastRepair) return true;
  return lastRepair.sha !== sha && lastJob?.jobId === lastRepair.jobId && !isOpen(lastJob);
}

export function requestRepair(
  base: BaseBranch,
  repair: BaseRepairRequested,
  lastJob: Job | undefined,
): BaseBranchEvent[] {
  return wantsRepair(base, repair.sha, lastJob)
    ? [{ type: 'base.repair_requested', data: repair }]
    : [];
}
