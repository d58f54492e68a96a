import { createWriteStream, existsSync } from 'node:fs';
import { readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { problemOf } from '@syrus/contracts';
import { create, extract } from 'tar';
import { z } from 'zod';
import type { BareRepository } from './bare-repository';
import { gitFailed } from './failures';
import { lfsObjectPath } from './lfs-store';
import { isCommitId } from './names';

/**
 * A checkpoint is a tar archive of `manifest.json`, `commits.bundle` unless the base has every
 * commit, and `lfs/aa/bb/ID` for each new LFS object. Stored ones outlive releases: give a changed
 * format a new version, and go on reading the old.
 */
const version = 1;
const manifestName = 'manifest.json';
const bundleName = 'commits.bundle';
const entryNames = /^(manifest\.json|commits\.bundle|lfs(\/[0-9a-f]+){3})$/;
const restartFix = 'Start afresh, with `syrus job retry JOB --mode implementation`.';

const versioned = z.object({ version: z.number() });
const manifestShape = versioned.extend({
  base: z.string(),
  head: z.string().refine(isCommitId),
  hasBundle: z.boolean(),
  lfsObjects: z.array(z.string()),
});
type Manifest = z.infer<typeof manifestShape>;

const lfsEntry = (id: string): string => `lfs/${lfsObjectPath(id)}`;

export async function* exportCheckpoint(
  repository: BareRepository,
  base: string,
  head: string,
): AsyncGenerator<Buffer> {
  const hasBundle = !(await repository.isAncestor(head, base));
  const lfsObjects = await repository.lfs.objectsIn([head, `^${base}`]);
  const manifest: Manifest = { version, base, head, hasBundle, lfsObjects };
  const cwd = await repository.newScratch();
  try {
    await writeFile(join(cwd, manifestName), JSON.stringify(manifest));
    await symlink(repository.lfs.directory, join(cwd, 'lfs'));
    if (hasBundle) {
      const ref = await repository.keep('local', head);
      await repository.git.bytes([
        'bundle',
        'create',
        '--quiet',
        join(cwd, bundleName),
        ref,
        `^${base}`,
      ]);
    }
    const entries = [manifestName, ...(hasBundle ? [bundleName] : []), ...lfsObjects.map(lfsEntry)];
    yield* create({ cwd, portable: true, noMtime: true, strict: true }, entries);
  } finally {
    await rm(cwd, { recursive: true, force: true });
  }
}

export function importCheckpoint(
  repository: BareRepository,
  checkpoint: AsyncIterable<Buffer>,
): Promise<void> {
  return repository.withScratch(async (cwd) => {
    // Saved first, so that a failure of the source is not taken for damage.
    const archive = join(cwd, 'checkpoint.tar');
    await pipeline(checkpoint, createWriteStream(archive));
    const { base, head, hasBundle, lfsObjects } = await unpack(archive, cwd);
    for (const id of lfsObjects) await repository.lfs.adopt(id, join(cwd, lfsEntry(id)));
    try {
      if (hasBundle) await repository.importBundle(join(cwd, bundleName), head);
      else await repository.keep('local', head);
    } catch (error) {
      if (await repository.has(base)) throw error;
      throw gitFailed(
        `The checkpoint builds on ${base}, which was not fetched; its branch may have been rewritten.`,
        restartFix,
      );
    }
  });
}

async function unpack(file: string, cwd: string): Promise<Manifest> {
  let content: unknown;
  try {
    await extract({
      file,
      cwd,
      strict: true,
      preserveOwner: false,
      filter: (path, entry) => 'type' in entry && entry.type === 'File' && entryNames.test(path),
    });
    content = JSON.parse(await readFile(join(cwd, manifestName), 'utf8'));
  } catch (error) {
    throw gitFailed(`The checkpoint is damaged: ${problemOf(error).message}`, restartFix);
  }
  const format = versioned.safeParse(content).data?.version ?? version;
  if (format !== version) {
    throw gitFailed(
      `The checkpoint has format ${format}, which this version of Syrus cannot read.`,
      'Upgrade this executor.',
    );
  }
  const manifest = manifestShape.safeParse(content).data;
  const isPresent = (entry: string): boolean =>
    entryNames.test(entry) && existsSync(join(cwd, entry));
  if (!manifest?.lfsObjects.map(lfsEntry).every(isPresent)) {
    throw gitFailed('The checkpoint is damaged: a part of it is missing.', restartFix);
  }
  return manifest;
}
