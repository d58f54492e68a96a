import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SqliteEventStore, type EventStore, type StoredRecord } from '@syrus/event-store';
import { openSqlite } from '@syrus/storage';
import type { startEventStoreDb } from '@syrus/testkit/esdb';
import type { startNats } from '@syrus/testkit/nats';
import type { startPostgres } from '@syrus/testkit/postgres';

/** The names are those of the jest projects, which say where the stories run. */
export type SetUp = 'embedded' | 'postgres' | 'eventstoredb';

export interface Stores {
  /** What points Syrus at them. */
  env: Record<string, string>;
  wholeLog(): Promise<StoredRecord[]>;
  /** All that is stored outside the log, as `latin1`. SQLite's files can be chosen by name. */
  dump(files?: RegExp): Promise<string>;
  close(): Promise<void>;
}

async function readAll(store: EventStore): Promise<StoredRecord[]> {
  const records: StoredRecord[] = [];
  const head = await store.head();
  if (head === undefined) return records;
  for await (const batch of store.follow(undefined, new AbortController().signal)) {
    records.push(...batch);
    if (store.compare(batch.at(-1)!.position, head) >= 0) break;
  }
  return records;
}

export function embeddedStores(dataDirectory: string): Stores {
  return {
    env: {},
    async wholeLog() {
      const database = openSqlite(join(dataDirectory, 'events.db'), { durability: 'full' });
      return readAll(new SqliteEventStore(database)).finally(() => database.close());
    },
    dump: async (files = /./) =>
      readdirSync(dataDirectory)
        .filter((name) => name.includes('.db') && files.test(name))
        .map((name) => readFileSync(join(dataDirectory, name), 'latin1'))
        .join('\n'),
    close: async () => undefined,
  };
}

type PostgresServer = Awaited<ReturnType<typeof startPostgres>>;
let sharedPostgres: Promise<PostgresServer> | undefined;
afterAll(async () => (await sharedPostgres)?.close());

/** A new database and a new NATS. One PostgreSQL server serves a whole test file. */
export class ClusterStores implements Stores {
  static async start(setUp: SetUp): Promise<ClusterStores> {
    sharedPostgres ??= (await import('@syrus/testkit/postgres')).startPostgres();
    const postgres = await sharedPostgres;
    const hasEsdb = setUp === 'eventstoredb';
    return new ClusterStores(
      postgres,
      await postgres.createDatabase(),
      await (await import('@syrus/testkit/nats')).startNats(),
      hasEsdb ? await (await import('@syrus/testkit/esdb')).startEventStoreDb() : undefined,
    );
  }

  readonly env: Record<string, string>;

  private constructor(
    readonly postgres: PostgresServer,
    readonly databaseUrl: string,
    readonly nats: Awaited<ReturnType<typeof startNats>>,
    readonly esdb?: Awaited<ReturnType<typeof startEventStoreDb>>,
  ) {
    this.env = {
      SYRUS_EVENT_STORE_URL: esdb?.url ?? databaseUrl,
      SYRUS_DATABASE_URL: databaseUrl,
      SYRUS_NATS_URL: nats.url,
      SYRUS_ADMIN_TOKEN: randomBytes(16).toString('hex'),
      SYRUS_SECRET_KEY: randomBytes(32).toString('hex'),
      SYRUS_DRAIN_SECONDS: '0',
      // Short enough to wait for, and long enough that a busy machine kills no Run.
      SYRUS_HEARTBEAT_SECONDS: '0.5',
      SYRUS_LEASE_SECONDS: '8',
    };
  }

  async wholeLog(): Promise<StoredRecord[]> {
    if (this.esdb) {
      const store = await (
        await import('@syrus/event-store/esdb')
      ).EsdbEventStore.open(this.esdb.url);
      return readAll(store).finally(() => store.close());
    }
    const { PostgresEventStore } = await import('@syrus/event-store/postgres');
    const database = await this.connect();
    const store = await PostgresEventStore.open(database);
    return readAll(store).finally(() => store.close().then(() => database.close()));
  }

  async dump(): Promise<string> {
    const database = await this.connect();
    const texts: string[] = [];
    const tables = await database.query<{ name: string }>(
      `SELECT format('%I.%I', schemaname, relname) AS name FROM pg_stat_user_tables`,
    );
    for (const { name } of tables) {
      const rows = await database.query<object>(`SELECT * FROM ${name}`);
      const values = rows.flatMap((row) => Object.values(row));
      texts.push(
        values
          .map((value) => (Buffer.isBuffer(value) ? value.toString('latin1') : value))
          .join('\n'),
      );
    }
    await database.close();
    return texts.join('\n');
  }

  async connect() {
    return (await import('@syrus/storage/postgres')).openPostgres(this.databaseUrl);
  }

  async close(): Promise<void> {
    await Promise.all([this.nats.close(), this.esdb?.close()]);
  }
}
