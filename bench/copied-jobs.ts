import { hash as hashOf, randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import {
  blobsNamedBy,
  type JobOpened,
  type JobPullRequest,
  type Priority,
  type Recorded,
  type WorkOrder,
} from '@syrus/contracts';
import { counters, jobCounterId, streamName } from '@syrus/domain';
import {
  decodeEvent,
  type Position,
  recordsBetween,
  SqliteEventStore,
  type StoredRecord,
} from '@syrus/event-store';
import { openSqliteReadModels, ReadModelWriter } from '@syrus/projections';
import { type Database, openSqlite, SqliteBlobStore, SqliteRunOutputStore } from '@syrus/storage';
import { markAllConsumed } from './consumers';

export interface Copy {
  /** Of the Job that it is a copy of. */
  modelNumber: number;
  number: number;
  title: string;
  repositoryId: string;
  ownerId: string;
  priority: Priority;
}

export interface Size {
  jobs: number;
  events: number;
}

interface Model extends Pick<JobOpened, 'repositoryId' | 'branch'> {
  /** Of the Job, its number, its Intents and its Workflows, in the log's order. */
  records: StoredRecord[];
  blobs: Map<string, Buffer>;
}

interface Stores {
  store: SqliteEventStore;
  blobs: SqliteBlobStore;
  output: SqliteRunOutputStore;
}

/** Their events alternate in the log, as if they had been worked on side by side. */
const copiesAtOnce = 10;
const copiesPerCommit = 200;
const anId = /\b[0-9a-f]{24}\b/g;
const counterStream = streamName(counters, jobCounterId);
const never = new AbortController().signal;

/**
 * Gives a stopped instance copies of the first Jobs that it has really done, event for event, with
 * blobs and output of their own, and projects them. The services are not told of these events.
 */
export async function addCopies(
  dataDirectory: string,
  modelCount: number,
  nextCopy: (size: Size) => Copy | undefined,
): Promise<Size> {
  const open = (name: string): Database =>
    openSqlite(join(dataDirectory, name), { durability: 'normal' });
  const [log, content, working] = [open('events.db'), open('content.db'), open('working.db')];
  const readModels = await openSqliteReadModels(join(dataDirectory, 'read-models.db'));
  const store = new SqliteEventStore(log);
  const stores = {
    store,
    blobs: new SqliteBlobStore(content),
    output: new SqliteRunOutputStore(content),
  };
  const writer = new ReadModelWriter(readModels.writer);
  const models = await modelsIn(stores, modelCount);
  await writer.apply(await recordsAfter(store, await writer.resume(store)));

  const numbers = await store.readStream(counterStream, 0);
  const heads = new Map([
    [counterStream, { revision: numbers.length, hash: numbers.at(-1)!.hash }],
  ]);
  const size = { jobs: numbers.length, events: Number(await store.head()) };
  const copies: Recorded[][] = [];
  do {
    copies.length = 0;
    const before = await store.head();
    for (const database of [log, content]) database.exec('BEGIN');
    for (let copy; copies.length < copiesPerCommit && (copy = nextCopy(size));) {
      copies.push(await eventsOf(stores, copy, models.get(copy.modelNumber)!));
      size.jobs += 1;
      size.events += copies.at(-1)!.length;
    }
    for (const event of interleaved(copies)) await append(store, heads, event);
    for (const database of [log, content]) database.exec('COMMIT');
    await writer.apply(await recordsAfter(store, before));
  } while (copies.length > 0);

  await markAllConsumed(working, store);
  await readModels.close();
  for (const database of [log, content, working]) database.close();
  return size;
}

async function recordsAfter(store: SqliteEventStore, after?: Position): Promise<StoredRecord[]> {
  const [head = null, records] = [await store.head(), [] as StoredRecord[]];
  for await (const batch of recordsBetween(store, after ?? null, head, never)) {
    records.push(...batch);
  }
  return records;
}

async function modelsIn({ store, blobs }: Stores, count: number): Promise<Map<number, Model>> {
  const byNumber = new Map<number, Model>();
  const byKey = new Map<string | undefined, Model | undefined>();
  let numbering: StoredRecord | undefined;
  for (const record of await recordsAfter(store)) {
    const event = decodeEvent(record);
    if (record.stream === counterStream) numbering = record;
    if (event.type === 'job.opened' && event.data.number <= count) {
      const model = { ...event.data, records: [numbering!], blobs: new Map() };
      byNumber.set(event.data.number, model);
      byKey.set(event.data.jobId, model);
    }
    const { jobId, order } = event.data as { jobId?: string; order?: WorkOrder };
    if (record.revision === 1) byKey.set(record.stream, byKey.get(order?.subject.id ?? jobId));
    const model = byKey.get(record.stream);
    if (!model) continue;
    model.records.push(record);
    for (const name of blobsNamedBy(event)) model.blobs.set(name, await buffer(blobs.read(name)));
  }
  return byNumber;
}

/** Also stores the content that they name. */
async function eventsOf({ blobs, output }: Stores, copy: Copy, model: Model): Promise<Recorded[]> {
  // An odd factor keeps numbers apart, and scatters them over an index as real ids are.
  const scatter = Math.imul(copy.number, 0x9e3779b1);
  const withOwnIds = (text: string): string =>
    text.replaceAll(anId, (id) => {
      if (id === model.repositoryId) return copy.repositoryId;
      const start = (parseInt(id.slice(0, 8), 16) ^ scatter) >>> 0;
      return start.toString(16).padStart(8, '0') + id.slice(8);
    });
  let text = withOwnIds(model.records.map(({ body }) => body).join());
  text = text.replaceAll(model.branch, `syrus/issue-${2 * copy.number}-${copy.number}`);
  for (const [name, bytes] of model.blobs) {
    const own = Buffer.concat([bytes, Buffer.from(`\n${copy.number}`)]);
    text = text.replaceAll(`Blob":"${name}`, `Blob":"${await blobs.put(own)}`);
  }
  for (const record of model.records.filter(({ type }) => type === 'run.ended')) {
    const { runId } = decodeEvent(record).data as { runId: string };
    for (const chunk of await output.read(runId, 0, 1000)) {
      await output.write(withOwnIds(runId), chunk);
    }
  }
  const events = JSON.parse(`[${text}]`) as Recorded[];
  return events.map((event) => ({ ...event, data: dataOf(copy, event) }) as Recorded);
}

function dataOf({ number, title, ownerId, priority }: Copy, event: Recorded): object {
  if (event.type === 'counter.job_number_issued') return { number };
  if (event.type === 'job.pull_request_changed') {
    return { ...event.data, number: 2 * number + 1 } satisfies JobPullRequest;
  }
  if (event.type !== 'job.opened') return event.data;
  const { request, issue } = event.data;
  return {
    ...event.data,
    ...{ number, ownerId, priority },
    request: { ...request, title },
    issue: issue && { ...issue, number: 2 * number },
  } satisfies JobOpened;
}

function* interleaved(copies: Recorded[][]): Iterable<Recorded> {
  for (let start = 0; start < copies.length; start += copiesAtOnce) {
    const group = copies.slice(start, start + copiesAtOnce);
    const longest = Math.max(...group.map(({ length }) => length));
    for (let index = 0; index < longest; index++) yield* group.flatMap((it) => it[index] ?? []);
  }
}

/** Not through `encodeEvent`, whose validation would take most of the time. */
async function append(
  store: SqliteEventStore,
  heads: Map<string, { revision: number; hash: string }>,
  event: Recorded,
): Promise<void> {
  const { stream, type } = event;
  const { revision, hash: previousHash } = heads.get(stream) ?? { revision: 0, hash: '' };
  const id = randomUUID();
  const body = JSON.stringify({ ...event, id, revision: revision + 1, previousHash });
  const hash = hashOf('sha256', body);
  await store.append(stream, revision, [{ id, type, body, hash }]);
  heads.set(stream, { revision: revision + 1, hash });
}
