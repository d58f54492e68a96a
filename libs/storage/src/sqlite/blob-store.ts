import { createHash } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { type Clock, systemClock } from '@syrus/contracts';
import { type BlobContent, chunksOf } from '../chunks';
import { BlobNotFound, type BlobStore } from '../ports';
import type { Database, Statement } from './open';
import { migrateSchema } from './schema';

const chunkBytes = 256 * 1024;
/** Judged by idleness, because another connection may be in the middle of a put. */
const abandonedAfterMs = 60 * 60_000;

// A blob has no hash until its last chunk is stored, so nothing can read half of one.
const migrations = [
  `CREATE TABLE blobs (
     id INTEGER PRIMARY KEY AUTOINCREMENT,
     hash TEXT UNIQUE,
     written_at_ms INTEGER NOT NULL
   ) STRICT;
   CREATE TABLE blob_chunks (
     blob_id INTEGER NOT NULL REFERENCES blobs ON DELETE CASCADE,
     sequence INTEGER NOT NULL,
     content BLOB NOT NULL,
     PRIMARY KEY (blob_id, sequence)
   ) STRICT;`,
];

interface Upload {
  id: number;
  chunkCount: number;
}

/** Puts and reads share one connection, so no transaction or cursor lasts across an `await`. */
export class SqliteBlobStore implements BlobStore {
  private readonly selectId: Statement<[string], { id: number }>;
  private readonly selectChunk: Statement<[number, number], { content: Buffer }>;
  private readonly insertBlob: Statement<[number]>;
  private readonly insertChunk: Statement<[number, number, Buffer]>;
  private readonly updateBlob: Statement<[string | null, number, number]>;
  private readonly deleteBlob: Statement<[number]>;
  private readonly deleteIdleUploads: Statement<[number]>;
  private readonly deleteIdleBlob: Statement<[string, number]>;

  constructor(
    private readonly database: Database,
    private readonly clock: Clock = systemClock,
  ) {
    migrateSchema(database, 'blobs', migrations);
    this.selectId = database.prepare('SELECT id FROM blobs WHERE hash = ?');
    this.selectChunk = database.prepare(
      'SELECT content FROM blob_chunks WHERE blob_id = ? AND sequence = ?',
    );
    this.insertBlob = database.prepare('INSERT INTO blobs (written_at_ms) VALUES (?)');
    this.insertChunk = database.prepare('INSERT INTO blob_chunks VALUES (?, ?, ?)');
    this.updateBlob = database.prepare('UPDATE blobs SET hash = ?, written_at_ms = ? WHERE id = ?');
    this.deleteBlob = database.prepare('DELETE FROM blobs WHERE id = ?');
    this.deleteIdleBlob = database.prepare(
      'DELETE FROM blobs WHERE hash = ? AND written_at_ms <= ?',
    );
    this.deleteIdleUploads = database.prepare(
      'DELETE FROM blobs WHERE hash IS NULL AND written_at_ms < ?',
    );
    this.clearAbandonedUploads();
  }

  async put(content: BlobContent): Promise<string> {
    const digest = createHash('sha256');
    let upload: Upload | undefined;
    let lastChunk: Buffer = Buffer.alloc(0);
    try {
      for await (const chunk of chunksOf(content, chunkBytes)) {
        digest.update(chunk);
        if (chunk.length < chunkBytes) {
          lastChunk = chunk;
        } else {
          upload = this.commit(() => this.addChunk(upload, chunk, null));
          await nextTurn();
        }
      }
      const hash = digest.digest('hex');
      this.commit(() => {
        const twin = this.selectId.get(hash);
        if (!twin) return void this.addChunk(upload, lastChunk, hash);
        this.updateBlob.run(hash, this.clock.now().getTime(), twin.id);
        if (upload) this.deleteBlob.run(upload.id);
      });
      return hash;
    } catch (error) {
      if (upload) this.deleteBlob.run(upload.id);
      throw error;
    }
  }

  async *read(hash: string): AsyncIterable<Buffer> {
    const blob = this.selectId.get(hash);
    if (!blob) throw new BlobNotFound(hash);
    for (let sequence = 0; ; sequence++) {
      const chunk = this.selectChunk.get(blob.id, sequence);
      if (!chunk) throw new BlobNotFound(hash);
      yield chunk.content;
      if (chunk.content.length < chunkBytes) return;
      await nextTurn();
    }
  }

  async deleteIfIdle(hash: string, idleMs: number): Promise<boolean> {
    this.deleteIdleBlob.run(hash, this.clock.now().getTime() - idleMs);
    return !this.selectId.get(hash);
  }

  private commit<Result>(work: () => Result): Result {
    return this.database.transaction(work).immediate();
  }

  private addChunk(upload: Upload | undefined, chunk: Buffer, hash: string | null): Upload {
    const { id, chunkCount } = upload ?? this.startUpload();
    if (this.updateBlob.run(hash, this.clock.now().getTime(), id).changes === 0) {
      throw new Error('A blob was discarded after its source was silent for an hour. Try again.');
    }
    this.insertChunk.run(id, chunkCount, chunk);
    return { id, chunkCount: chunkCount + 1 };
  }

  private startUpload(): Upload {
    this.clearAbandonedUploads();
    const { lastInsertRowid } = this.insertBlob.run(this.clock.now().getTime());
    return { id: Number(lastInsertRowid), chunkCount: 0 };
  }

  private clearAbandonedUploads(): void {
    this.deleteIdleUploads.run(this.clock.now().getTime() - abandonedAfterMs);
  }
}
