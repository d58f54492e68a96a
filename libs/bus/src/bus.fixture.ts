import { randomUUID } from 'node:crypto';
import { type EventStore, type Position, SqliteEventStore } from '@syrus/event-store';
import type { Database } from '@syrus/storage';
import { ManualClock } from '@syrus/testkit';
import { InProcessBus } from './in-process/bus';
import type { BusErrorContext, InProcessBusOptions } from './delivery/options';
import { SqliteConsumerLedger } from './sqlite/consumer-ledger';

/** Appends one event of each type to one stream, so that revisions count them. */
export async function publish(store: EventStore, ...types: string[]): Promise<Position> {
  const revision = (await store.readStream('job-1', 0)).length;
  const body = JSON.stringify({ correlationId: 'of-job-1' });
  const records = types.map((type) => ({ id: randomUUID(), type, body, hash: 'hash' }));
  return store.append('job-1', revision, records);
}

export function gate(): { opened: Promise<void>; open: () => void } {
  let open!: () => void;
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { opened, open };
}

export function embeddedBus(database: Database, options: Partial<InProcessBusOptions> = {}) {
  const store = new SqliteEventStore(database);
  const ledger = new SqliteConsumerLedger(database);
  const errors: (BusErrorContext & { error: unknown })[] = [];
  const bus = new InProcessBus({
    store,
    ledger,
    clock: new ManualClock(),
    onError: (error, context) => errors.push({ error, ...context }),
    ...options,
  });
  return { bus, store, ledger, errors };
}
