import { setImmediate as nextTurn } from 'node:timers/promises';
import {
  type AllStreamResolvedEvent,
  type ReadPosition,
  streamNameFilter,
} from '@eventstore/db-client';
import type { StoredRecord } from '../ports';
import type { Connection } from './connection';
import { unavailable } from './errors';
import { endsAppend, isOurs, recordOf } from './records';

const batchSize = 256;
const checkEveryMs = 3000;
const ignore = (): void => undefined;

/** A catch-up subscription. The server is read only as fast as the batches are taken. */
export async function* followLog(
  connection: Connection,
  prefix: string,
  fromPosition: ReadPosition,
  signal: AbortSignal,
): AsyncIterable<StoredRecord[]> {
  if (signal.aborted) return;
  const session = connection.session();
  const filter = streamNameFilter({ prefixes: [prefix], checkpointInterval: 100 });
  const subscription = session.client.subscribeToAll(
    { fromPosition, filter, requiresLeader: true },
    { highWaterMark: batchSize },
  );

  let failure: Error | undefined;
  let resume = ignore;
  const wake = (): void => resume();
  const fail = (error: Error): void => {
    failure ??= connection.fail(session, error);
    wake();
  };
  subscription.on('error', fail);
  subscription.on('end', () => fail(unavailable('it ended the subscription')));
  subscription.on('readable', wake);
  signal.addEventListener('abort', wake);
  session.ended.addEventListener('abort', wake);
  // A silent server looks like a quiet log. A failed check ends the session.
  const checks = setInterval(() => void connection.check().catch(ignore), checkEveryMs).unref();

  const batch: StoredRecord[] = [];
  let isWhole = false;
  try {
    while (!signal.aborted) {
      session.ended.throwIfAborted();
      if (failure) throw failure;
      while (batch.length < batchSize) {
        const next = subscription.read() as AllStreamResolvedEvent | null;
        if (!next) break;
        if (!next.event || !isOurs(next.event, prefix)) continue;
        batch.push(recordOf(next.event, prefix));
        isWhole = endsAppend(next.event);
      }
      // Half an append would show a state that never was, such as a Job with no work and no end.
      if (batch.length === batchSize || (batch.length > 0 && isWhole)) yield batch.splice(0);
      else await new Promise<void>((resolve) => (resume = resolve));
      // Events that arrived together are decoded one by one, and belong in one batch.
      await nextTurn();
    }
  } finally {
    clearInterval(checks);
    signal.removeEventListener('abort', wake);
    session.ended.removeEventListener('abort', wake);
    // Cancelling ends the subscription, which is no outage.
    subscription.removeAllListeners('end');
    void subscription.unsubscribe().catch(ignore);
  }
}
