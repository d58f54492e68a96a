import type { JobEvent } from '@syrus/contracts';
import { type Job, wantedWork } from '../job/job';
import { withdrawal } from '../job/work-events';
import { unheardRevival } from './drift';
import type { Situation } from './situation';

/** Wanted work that is queued or running. An attempt that has just ended has an outcome to apply. */
export function isCancellable(situation: Situation): boolean {
  const { intentId, job, intent, workflow } = situation;
  if (!wantedWork(job).some((work) => work.intentId === intentId)) return false;
  if (intent?.ending) return unheardRevival(situation) !== undefined;
  const unit = intent?.unit;
  return !(unit?.state === 'running' && workflow?.ending && workflow.attempt === unit.attempt);
}

export function withdrawWork(job: Job, intentId: string): JobEvent[] {
  return wantedWork(job)
    .filter((work) => work.intentId === intentId)
    .map(withdrawal);
}
