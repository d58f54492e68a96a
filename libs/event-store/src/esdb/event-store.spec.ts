import { binaryEvent, jsonEvent } from '@eventstore/db-client';
import { counters, issueJobNumber } from '@syrus/domain';
import { type EventStoreDb, ManualClock, startEventStoreDb } from '@syrus/testkit';
import { describeEventStore, records } from '../event-store.contract';
import { cause, openLog } from '../log.fixture';
import { RevisionConflict } from '../ports';
import { Streams } from '../streams';
import {
  closeAfterEach,
  closing,
  follow,
  ids,
  newPrefix,
  openStore,
  otherClient,
  outage,
} from './esdb.fixture';
import { EsdbEventStore } from './event-store';
import { formatPosition } from './records';

// With SYRUS_TEST_CONTAINERS=1, all of this file runs against the real server.
let server: EventStoreDb;
beforeAll(async () => (server = await startEventStoreDb()));
afterAll(() => server.close());
closeAfterEach();

const foreignEvent = () => jsonEvent({ type: 'job.opened', data: {} });

describeEventStore('EsdbEventStore', () => openStore(server.url));

describe('EsdbEventStore', () => {
  it('gives an event one position, whether appended, read or followed', async () => {
    const store = await openStore(server.url);
    const live = follow(store);
    const position = await store.append('job-1', 0, records(3));
    const read = await store.readStream('job-1', 0);

    expect(new Set(read.map((record) => record.position)).size).toBe(3);
    expect(read[2].position).toBe(position);
    expect(await live.sees(3)).toEqual(read);
    expect(await follow(store, read[0].position).sees(2)).toEqual(read.slice(1));
  });

  it('hands a follower the events of one append together, though they arrive apart', async () => {
    const store = await openStore(server.url);
    await store.append('job-1', 0, records(3, JSON.stringify('x'.repeat(200_000))));
    const sizes = [];
    for await (const batch of store.follow(undefined, new AbortController().signal)) {
      sizes.push(batch.length);
      break;
    }
    expect(sizes).toEqual([3]);
  });

  it('keeps its streams under a prefix, with the hash as metadata', async () => {
    const store = await closing(EsdbEventStore.open(server.url));
    const [record] = records(1, '\uFEFF{ }');
    await store.append('job-1', 0, [record]);

    const stored = [];
    for await (const { event } of otherClient(server.url).readStream('syrus.job-1')) {
      stored.push([event!.revision, Buffer.from(event!.data as any).toString(), event!.metadata]);
    }
    expect(stored).toEqual([[0n, record.body, { hash: record.hash }]]);
    expect(await store.readStream('job-1', 0)).toMatchObject([record]);
  });

  it('sees no system events, links, or streams of other programs', async () => {
    const prefix = newPrefix();
    const [store, other] = [await openStore(server.url, prefix), otherClient(server.url)];
    const addNoise = async () => {
      await other.appendToStream('job-1', Array.from({ length: 30 }, foreignEvent));
      await other.setStreamMetadata(`${prefix}job-1`, { cacheControl: 10 });
      const link = binaryEvent({ type: '$>', data: Buffer.from('0@job-1') });
      await other.appendToStream(`${prefix}links`, link);
    };
    await addNoise();
    expect(await store.head()).toBeUndefined();

    const follower = follow(store);
    const ours = records(2);
    for (const [revision, record] of ours.entries()) {
      const position = await store.append('job-1', revision, [record]);
      expect(await store.head()).toBe(position);
      await addNoise();
      expect(await store.head()).toBe(position);
      expect(await (await openStore(server.url, prefix)).head()).toBe(position);
    }
    expect(ids(await follower.sees(2))).toEqual(ids(ours));
    expect(await store.readStream('links', 0)).toEqual([]);
  });

  it('stores a repeated append once, and refuses one that is only partly a repeat', async () => {
    const store = await openStore(server.url);
    const first = records(2);
    const position = await store.append('job-1', 0, first);
    await store.append('job-1', 2, records(1));

    expect(await store.append('job-1', 0, first)).toBe(position);
    const partly = [first[0], ...records(1)];
    await expect(store.append('job-1', 0, partly)).rejects.toThrow(RevisionConflict);
    expect(await store.readStream('job-1', 0)).toHaveLength(3);
  });

  it('refuses an append over 1 MiB whole, and takes one just under', async () => {
    const store = await openStore(server.url);
    const body = 'x'.repeat(64 * 1024);
    await expect(store.append('job-1', 0, records(17, body))).rejects.toThrow(
      "over EventStoreDB's limit of 1048576 bytes",
    );
    await store.append('job-1', 0, records(15, body));
    expect(await store.readStream('job-1', 14)).toMatchObject([{ revision: 15, body }]);
  });

  it('reads a long stream whole, and nothing past its end', async () => {
    const store = await openStore(server.url);
    const written = records(1001);
    await store.append('job-1', 0, written);
    expect(ids(await store.readStream('job-1', 1))).toEqual(ids(written.slice(1)));
    expect(await store.readStream('job-1', 1001)).toEqual([]);
    expect(await store.readStream('job-1', 5000)).toEqual([]);
  });

  it('compares positions as numbers of any size, and refuses those of other stores', async () => {
    const store = await openStore(server.url);
    expect(store.compare('C:9/P:9', 'C:10/P:10')).toBeLessThan(0);
    expect(store.compare('C:9007199254740993/P:1', 'C:9007199254740992/P:2')).toBeGreaterThan(0);
    expect(() => store.compare('C:1/P:1', '1')).toThrow('not a position');
    expect((await follow(store, '1').failure).message).toContain('not a position');
  });

  it('names a server that is too old to give positions', () => {
    const unknown = 18446744073709551615n;
    expect(() => formatPosition({ commit: unknown, prepare: unknown })).toThrow('22.10 or later');
  });

  it('lets the Streams of two processes count without a gap or a double', async () => {
    const prefix = newPrefix();
    const openStreams = async () =>
      new Streams(await openStore(server.url, prefix), openLog().snapshots, new ManualClock());
    const both = [await openStreams(), await openStreams()];
    const executed = await Promise.all(
      Array.from({ length: 30 }, (_, index) =>
        both[index % 2].execute(counters, 'jobs', cause, issueJobNumber),
      ),
    );

    const numbers = executed.map(({ state }) => state!).sort((a, b) => a - b);
    expect(numbers).toEqual(Array.from({ length: 30 }, (_, index) => index + 1));
    expect(await (await openStreams()).update(counters, 'jobs', cause, () => [])).toEqual({
      ...executed.find(({ state }) => state === 30),
      events: [],
    });
  });

  it('is unavailable while the server is down, and then works without being reopened', async () => {
    const store = await openStore(server.url);
    const position = await store.append('job-1', 0, records(1));
    const follower = follow(store);
    await follower.sees(1);

    await server.stop();
    try {
      expect(await follower.failure).toMatchObject(outage);
      expect(await follow(store).failure).toMatchObject(outage);
      await expect(store.append('job-1', 1, records(1))).rejects.toMatchObject(outage);
      await expect(store.readStream('job-1', 0)).rejects.toMatchObject(outage);
      await expect(store.head()).rejects.toMatchObject(outage);
      await expect(openStore(server.url)).rejects.toMatchObject(outage);
    } finally {
      await server.start();
    }

    expect(await store.head()).toBe(position);
    const later = records(1);
    await store.append('job-1', 1, later);
    expect(ids(await follow(store, position).sees(1))).toEqual(ids(later));
  });
});
