import { SqliteConsumerLedger } from '@syrus/bus';
import type { EventStore } from '@syrus/event-store';
import type { Database } from '@syrus/storage';

/** For events that were written past the services. A real log grows while every consumer keeps up. */
export async function markAllConsumed(working: Database, store: EventStore): Promise<void> {
  const ledger = new SqliteConsumerLedger(working);
  const head = (await store.head()) ?? '';
  for (const consumer of (await ledger.positions()).keys()) await ledger.advance(consumer, head);
}
