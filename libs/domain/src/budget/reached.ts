import type { BudgetEvent, BudgetReached } from '@syrus/contracts';
import type { Decider } from '../decider';
import { derivedId } from '../ids';
import { settingOf } from './ceilings';

/** A stream of one event, which is how it comes to be appended only once. */
export const reachedBudgets: Decider<BudgetReached, BudgetEvent> = {
  category: 'budget',
  version: 1,
  evolve: (_, event) => event.data,
};

export function reachedBudgetId({ repositoryId, jobId, ceiling }: BudgetReached): string {
  return derivedId('budget', repositoryId, ceiling.day ?? jobId, settingOf(ceiling), ceiling.limit);
}

export function noteReached(known: BudgetReached | undefined, data: BudgetReached): BudgetEvent[] {
  return known ? [] : [{ type: 'budget.reached', data }];
}
