import type { PlannedRetry, Retry, RetryConfirmed, RetryEvent } from '@syrus/contracts';
import type { Decider } from '../decider';

/** The plan that an operator confirmed. How far it has come is in its Jobs. */
export type RetryBatch = RetryConfirmed;

export const retryBatches: Decider<RetryBatch, RetryEvent> = {
  category: 'retry',
  version: 1,
  evolve: (_state, event) => event.data,
};

export function confirmBatch(batch: RetryBatch | undefined, data: RetryConfirmed): RetryEvent[] {
  return batch ? [] : [{ type: 'retry.confirmed', data }];
}

export function retryOf({ retryId, by, reason }: RetryBatch, { mode }: PlannedRetry): Retry {
  return { retryId, mode, by, reason };
}
