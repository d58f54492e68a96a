import { createHash, randomBytes } from 'node:crypto';
import { ManualClock, until } from '@syrus/testkit';
import { describeBlobStore } from '../blob-store.contract';
import { blobText } from '../blob-text';
import { describeExpiringKeys } from '../expiring-keys.contract';
import { holdLease } from '../lease';
import { BlobNotFound } from '../ports';
import { describeRunOutputStore } from '../run-output-store.contract';
import { describeSecretStore } from '../secret-store.contract';
import { PostgresBlobStore } from './blob-store';
import { describeWithPostgres } from './database.fixture';
import { PostgresExpiringKeys } from './expiring-keys';
import type { Postgres } from './open';
import { PostgresRunOutputStore } from './run-output-store';
import { PostgresSecretRows } from './secret-rows';

const unavailable = { problem: { code: 'store_unavailable' } };
const count = async (postgres: Postgres, table: string) =>
  (await postgres.query(`SELECT 1 FROM ${table}`)).length;

describeWithPostgres('on PostgreSQL', ({ open, server }) => {
  describeBlobStore('PostgresBlobStore', async () => PostgresBlobStore.open(await open()));
  describeSecretStore('PostgresSecretRows', async () => PostgresSecretRows.open(await open()));
  describeRunOutputStore('PostgresRunOutputStore', async () =>
    PostgresRunOutputStore.open(await open()),
  );
  describeExpiringKeys('PostgresExpiringKeys', async (clock) =>
    PostgresExpiringKeys.open(await open(), clock),
  );

  describe('PostgresBlobStore', () => {
    const content = randomBytes(600_000);

    /** Starts a put and leaves it waiting for its source, with two chunks already stored. */
    async function stalledPut(store: PostgresBlobStore) {
      let resume!: () => void;
      async function* source() {
        yield content;
        await new Promise<void>((resolve) => (resume = resolve));
      }
      const result = store.put(source());
      await until('the source stalls', () => resume !== undefined);
      return { result, resume };
    }

    it('keeps no chunk of a duplicate or of a failed put', async () => {
      const postgres = await open();
      const store = await PostgresBlobStore.open(postgres);
      async function* failing() {
        yield content;
        throw new Error('source broke');
      }
      for (const blob of [content, content, 'small', 'small']) await store.put(blob);
      await expect(store.put(failing())).rejects.toThrow('source broke');
      expect([await count(postgres, 'blobs'), await count(postgres, 'blob_chunks')]).toEqual([
        2, 4,
      ]);
    });

    it('holds no connection while its source stalls, and is spared by a new replica', async () => {
      const postgres = await open(undefined, { maxConnections: 1 });
      const { result, resume } = await stalledPut(await PostgresBlobStore.open(postgres));
      await PostgresBlobStore.open(postgres);
      expect(await count(postgres, 'blob_chunks')).toBe(2);
      resume();
      expect(await result).toBe(createHash('sha256').update(content).digest('hex'));
    });

    it('clears an abandoned put, which can then never finish', async () => {
      const postgres = await open();
      const store = await PostgresBlobStore.open(postgres);
      const { result, resume } = await stalledPut(store);
      const kept = await store.put('kept');
      await postgres.query(`UPDATE blobs SET written_at = now() - interval '2 hours'`);

      await PostgresBlobStore.open(postgres);
      expect(await count(postgres, 'blob_chunks')).toBe(1);
      expect(await blobText(store, kept)).toBe('kept');
      resume();
      await expect(result).rejects.toThrow('discarded');
    });

    it('counts a blob as idle from when it was last put', async () => {
      const postgres = await open();
      const store = await PostgresBlobStore.open(postgres);
      const hashes = [await store.put('again'), await store.put('once')];
      await postgres.query(`UPDATE blobs SET written_at = now() - interval '2 hours'`);
      await store.put('again');
      const deleted = await Promise.all(hashes.map((hash) => store.deleteIfIdle(hash, 3_600_000)));
      expect([deleted, await count(postgres, 'blob_chunks')]).toEqual([[false, true], 1]);
    });

    it('takes a name with a NUL for an unknown one', async () => {
      const store = await PostgresBlobStore.open(await open());
      await expect(blobText(store, 'a\0')).rejects.toThrow(BlobNotFound);
    });
  });

  it('gives replicas that claim different keys together one winner', async () => {
    const rows = await PostgresSecretRows.open(await open());
    const claimed = await Promise.all(['a', 'b', 'c', 'd'].map((id) => rows.claimKeyId(id)));
    expect(new Set(claimed).size).toBe(1);
  });

  it('seals exactly the writes that it accepted, when they race with the seal', async () => {
    const store = await PostgresRunOutputStore.open(await open(undefined, { maxConnections: 8 }));
    for (let round = 0; round < 20; round++) {
      const runId = `run-${round}`;
      const write = (sequence: number) =>
        store.write(runId, { sequence, text: `${sequence}` }).then(
          () => `${sequence}`,
          () => '',
        );
      const [before, sealed, after] = [[1, 2, 3].map(write), store.seal(runId), [4, 5].map(write)];
      const accepted = (await Promise.all([...before, ...after])).join('');
      expect(await sealed).toBe(createHash('sha256').update(accepted).digest('hex'));
    }
  });

  it("expires keys by the database's clock", async () => {
    const keys = await PostgresExpiringKeys.open(await open());
    await keys.set('long', 'value', 3_600_000);
    await keys.set('short', 'value', 30);
    await until('the short key expires', async () => (await keys.get('short')) === undefined);
    expect([...(await keys.list('')).keys()]).toEqual(['long']);
  });

  it('sweeps expired keys at a write a minute later', async () => {
    const [postgres, clock] = [await open(), new ManualClock()];
    const keys = await PostgresExpiringKeys.open(postgres, clock);
    await keys.set('short', 'value', 10);
    await keys.set('long', 'value', 100_000);
    clock.advance(60_000);
    await keys.set('new', 'value', 10);
    expect(await count(postgres, 'expiring_keys')).toBe(2);
  });

  it('rejects every call during an outage, and goes on afterwards with its data', async () => {
    const postgres = await open();
    const blobs = await PostgresBlobStore.open(postgres);
    const secrets = await PostgresSecretRows.open(postgres);
    const output = await PostgresRunOutputStore.open(postgres);
    const keys = await PostgresExpiringKeys.open(postgres);
    const hash = await blobs.put('blob');
    await secrets.insert('id', 'ciphertext');
    await output.write('run', { sequence: 1, text: 'line' });
    await keys.set('key', 'value', 3_600_000);
    const calls: [() => Promise<unknown>, unknown][] = [
      [() => blobText(blobs, hash), 'blob'],
      [() => blobs.put(randomBytes(600_000)), expect.any(String)],
      [() => secrets.find('id'), 'ciphertext'],
      [() => secrets.claimKeyId('key id'), 'key id'],
      [() => output.read('run', 0, 1), [{ sequence: 1, text: 'line' }]],
      [() => output.write('run', { sequence: 2, text: 'more' }), undefined],
      [() => output.seal('run'), createHash('sha256').update('linemore').digest('hex')],
      [() => keys.get('key'), 'value'],
      [() => holdLease(keys, 'lease', 'holder', 1_000), true],
    ];

    await server().stop();
    for (const [call] of calls) await expect(call()).rejects.toMatchObject(unavailable);
    await server().start();
    for (const [call, result] of calls) expect(await call()).toEqual(result);
  });
});
