import { createHash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { mkdir, readdir, rename } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { gitFailed } from './failures';
import type { Runner } from './runner';

const maxPointerBytes = 1024;

/** Where git-lfs keeps an object, below its `objects` folder. */
export function lfsObjectPath(id: string): string {
  return `${id.slice(0, 2)}/${id.slice(2, 4)}/${id}`;
}

/** A bare repository's LFS objects. Needs no git-lfs. */
export class LfsStore {
  /** Commits whose objects are known to be all here. */
  readonly completeCommits = new Set<string>();

  constructor(
    readonly directory: string,
    private readonly git: Runner,
  ) {}

  has(id: string): boolean {
    return existsSync(join(this.directory, lfsObjectPath(id)));
  }

  /** The objects that the commits of a `rev-list` range introduce. */
  async pointersIn(range: string[]): Promise<string[]> {
    const smallBlobs = await this.git.bytes([
      ...['rev-list', '--objects', '--no-object-names', '--filter-provided-objects'],
      ...['--filter=object:type=blob', `--filter=blob:limit=${maxPointerBytes}`],
      ...range,
    ]);
    const input = Readable.from(this.git.stream(['cat-file', '--batch'], { stdin: smallBlobs }));
    const ids = new Set<string>();
    for await (const line of createInterface({ input })) {
      const id = /^oid sha256:([0-9a-f]{64})$/.exec(line)?.[1];
      if (id) ids.add(id);
    }
    return [...ids];
  }

  /** Those of `pointersIn` that are here. */
  async objectsIn(range: string[]): Promise<string[]> {
    if ((await readdir(this.directory)).length === 0) return [];
    return (await this.pointersIn(range)).filter((id) => this.has(id));
  }

  /** Moves a file into the store, if it is what its id says. */
  async adopt(id: string, file: string): Promise<void> {
    const hash = createHash('sha256');
    await pipeline(createReadStream(file), hash);
    if (hash.digest('hex') !== id) {
      throw gitFailed(
        `The LFS object ${id} is damaged.`,
        'Start afresh, with `syrus job retry JOB --mode implementation`.',
      );
    }
    const destination = join(this.directory, lfsObjectPath(id));
    await mkdir(dirname(destination), { recursive: true });
    await rename(file, destination);
  }
}
