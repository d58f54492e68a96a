import { setImmediate as nextTurn } from 'node:timers/promises';
import { hasProblem } from '@syrus/contracts';
import type { Ports } from '@syrus/service-kit';

/** One item's failure keeps no other from its turn. An outage ends the round. */
export async function eachApart<Item>(
  { log }: Pick<Ports, 'log'>,
  items: Iterable<Item>,
  work: (item: Item) => Promise<unknown>,
): Promise<void> {
  const errors: unknown[] = [];
  for (const item of items) {
    try {
      await work(item);
    } catch (error) {
      if (hasProblem(error, 'store_unavailable')) throw error;
      errors.push(error);
    }
    // SQLite answers without yielding, and a long round must not hold up heartbeats.
    await nextTurn();
  }
  if (errors.length === 0) return;
  log.error({ err: errors[0], count: errors.length }, 'A part of reconciling failed.');
}
