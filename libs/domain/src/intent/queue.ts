import type { Pool } from '../pool';
import { priorityOf } from '../priority';
import type { Intent } from './intent';

/** Work that has waited this long is owed progress. */
export const floorAfterMs = 10 * 60_000;
const floorEvery = 5;

export function hasWaitedLong(since: string, now: Date): boolean {
  return now.getTime() - Date.parse(since) >= floorAfterMs;
}

export function isFloorDue(pool: Pool | undefined): boolean {
  return (pool?.grantsSinceFloor ?? 0) >= floorEvery - 1;
}

/** Whether the longest waiter takes the slot from the first in priority order. */
export function overtakes(oldest: Intent, first: Intent, now: Date): boolean {
  if (oldest.intentId === first.intentId || !hasWaitedLong(oldest.recordedAt, now)) return false;
  if (priorityOf(first.order) !== 'urgent') return true;
  // The slot may have been emptied for it, unless it has long been waiting as urgent work.
  return [first.unit?.since, first.reprioritisedAt].every(
    (since) => !since || hasWaitedLong(since, now),
  );
}
