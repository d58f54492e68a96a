import { WrongExpectedVersionError } from '@eventstore/db-client';
import {
  type EventRecord,
  type EventStore,
  type Position,
  RevisionConflict,
  type StoredRecord,
} from '../ports';
import { Connection } from './connection';
import { followLog } from './follow';
import { HeadSearch } from './head';
import { eventsOf, formatPosition, isOurs, parsePosition, recordOf } from './records';
import { EsdbUrl } from './url';

const pageSize = 500;
/** The server compares this deadline with its own clock, which may be far ahead of ours. */
const appendDeadlineMs = 24 * 60 * 60 * 1000;

/** Our revisions start at 1 and the server's at 0. */
export class EsdbEventStore implements EventStore {
  private readonly headSearch: HeadSearch;

  private constructor(
    private readonly connection: Connection,
    private readonly prefix: string,
  ) {
    this.headSearch = new HeadSearch(connection, prefix);
  }

  /** Streams whose names lack the prefix belong to other programs. */
  static async open(url: string, prefix: string = 'syrus.'): Promise<EsdbEventStore> {
    const connection = new Connection(new EsdbUrl(url));
    try {
      await connection.check();
    } catch (error) {
      await connection.close();
      throw error;
    }
    return new EsdbEventStore(connection, prefix);
  }

  /** Repeating an append, with the same ids and revision, stores nothing and gives its position. */
  async append(
    stream: string,
    expectedRevision: number,
    records: EventRecord[],
  ): Promise<Position> {
    if (records.length === 0) throw new Error(`An append to ${stream} needs at least one event.`);
    const events = eventsOf(records);
    const expected = expectedRevision === 0 ? 'no_stream' : BigInt(expectedRevision - 1);
    try {
      const { position } = await this.connection.request((session) =>
        session.inAppendSlot((client) =>
          client.appendToStream(this.prefix + stream, events, {
            expectedRevision: expected,
            requiresLeader: true,
            deadline: appendDeadlineMs,
          }),
        ),
      );
      return formatPosition(position);
    } catch (error) {
      const conflicts = error instanceof WrongExpectedVersionError;
      throw conflicts ? new RevisionConflict(stream, expectedRevision) : error;
    }
  }

  async readStream(
    stream: string,
    afterRevision: number,
    limit: number = Infinity,
  ): Promise<StoredRecord[]> {
    const records: StoredRecord[] = [];
    let fromRevision = BigInt(afterRevision);
    for (;;) {
      const maxCount = Math.min(pageSize, limit - records.length);
      const options = { fromRevision, maxCount, requiresLeader: true };
      const page = await this.connection.read((client) =>
        client.readStream(this.prefix + stream, options),
      );
      for (const event of page) {
        if (isOurs(event, this.prefix)) records.push(recordOf(event, this.prefix));
        fromRevision = event.revision + 1n;
      }
      if (page.length < maxCount || records.length >= limit) return records;
    }
  }

  async *follow(after: Position | undefined, signal: AbortSignal): AsyncIterable<StoredRecord[]> {
    const from = after === undefined ? 'start' : parsePosition(after);
    yield* followLog(this.connection, this.prefix, from, signal);
  }

  head(): Promise<Position | undefined> {
    return this.headSearch.find();
  }

  compare(left: Position, right: Position): number {
    const [first, second] = [parsePosition(left), parsePosition(right)];
    return Number(first.commit - second.commit || first.prepare - second.prepare);
  }

  close(): Promise<void> {
    return this.connection.close();
  }
}
