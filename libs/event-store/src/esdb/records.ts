import {
  binaryEvent,
  type EventData,
  type Position as LogPosition,
  type RecordedEvent,
} from '@eventstore/db-client';
import type { EventRecord, Position, StoredRecord } from '../ports';

/** What servers before 22.6 give as the position of an event that is read from its stream. */
const unknownPosition = 2n ** 64n - 1n;

export function formatPosition(position: LogPosition | undefined): Position {
  if (!position || position.commit === unknownPosition) {
    throw new Error('EventStoreDB gave no position for an event. Upgrade it to 22.10 or later.');
  }
  return `C:${position.commit}/P:${position.prepare}`;
}

export function parsePosition(position: Position): LogPosition {
  const [, commit, prepare] = /^C:(\d{1,19})\/P:(\d{1,19})$/.exec(position) ?? [];
  if (!commit || !prepare) {
    throw new Error(`${JSON.stringify(position)} is not a position in this event store.`);
  }
  return { commit: BigInt(commit), prepare: BigInt(prepare) };
}

/** Binary, because the client parses and serialises again whatever is labelled as JSON. */
export function eventsOf(records: EventRecord[]): EventData[] {
  return records.map(({ id, type, body, hash }, index) => {
    const metadata = index < records.length - 1 ? { hash, more: true } : { hash };
    return binaryEvent({ id, type, data: Buffer.from(body), metadata });
  });
}

/** The server stores an append whole, but a subscription does not say where it ends. */
export function endsAppend({ metadata }: RecordedEvent): boolean {
  return !(metadata as { more?: unknown } | undefined)?.more;
}

/** The server and its projections can put links and tombstones into any stream. */
export function isOurs(event: RecordedEvent, prefix: string): boolean {
  return event.streamId.startsWith(prefix) && !event.type.startsWith('$');
}

export function recordOf(event: RecordedEvent, prefix: string): StoredRecord {
  const { hash } = (event.metadata ?? {}) as { hash?: unknown };
  return {
    id: event.id,
    type: event.type,
    // Only another program writes JSON or leaves out the hash, which the hash chain then shows.
    body: event.isJson ? JSON.stringify(event.data) : Buffer.from(event.data).toString(),
    hash: typeof hash === 'string' ? hash : '',
    stream: event.streamId.slice(prefix.length),
    revision: Number(event.revision) + 1,
    position: formatPosition(event.position),
  };
}
