import { join } from 'node:path';
import { systemClock } from '@syrus/contracts';
import { intents, jobs, type NewJob, openJob, orderFor, recordIntent } from '@syrus/domain';
import { decodeEvent, SqliteEventStore, SqliteSnapshotStore, Streams } from '@syrus/event-store';
import { serviceCause } from '@syrus/service-kit';
import { openSqlite } from '@syrus/storage';
import { markAllConsumed } from './consumers';

/**
 * Gives a stopped, paused instance copies of its first Job, each with the waiting Unit that the
 * scheduler would record. Through the API, 50,000 would take a quarter of an hour.
 */
export async function addBacklog(
  dataDirectory: string,
  first: number,
  count: number,
): Promise<void> {
  const log = openSqlite(join(dataDirectory, 'events.db'), { durability: 'normal' });
  const working = openSqlite(join(dataDirectory, 'working.db'), { durability: 'normal' });
  const store = new SqliteEventStore(log);
  const streams = new Streams(store, new SqliteSnapshotStore(working), systemClock);
  const model = await firstJob(store);
  for (let number = first; number < first + count; number++) {
    const jobId = `backlog-${number}`;
    const cause = serviceCause('bench', jobId);
    const { state: job } = await streams.execute(jobs, jobId, cause, (none) =>
      openJob(none, { ...model, jobId, number }),
    );
    const work = job?.work[0];
    if (!work) throw new Error('A new Job wants no work.');
    await streams.execute(intents, work.intentId, cause, (none) =>
      recordIntent(none, work.intentId, orderFor(job, work)),
    );
  }
  await markAllConsumed(working, store);
  log.close();
  working.close();
}

async function firstJob(store: SqliteEventStore): Promise<NewJob> {
  for await (const batch of store.follow(undefined, new AbortController().signal)) {
    const opened = batch.find(({ type }) => type === 'job.opened');
    if (opened) return decodeEvent(opened).data as NewJob;
  }
  throw new Error('The instance has no Job.');
}
