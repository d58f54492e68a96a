import { type Checkpoint, ProblemError } from '@syrus/contracts';
import { jobName } from '@syrus/domain';
import type { Mirror } from '@syrus/git';
import { BlobNotFound } from '@syrus/storage';
import type { Host } from '../host';
import type { ActiveRun } from '../run/active-run';

export async function restore(
  { ports }: Host,
  { job }: ActiveRun,
  mirror: Mirror,
  checkpoint: Checkpoint,
): Promise<void> {
  if (await mirror.has(checkpoint.headSha)) return;
  try {
    await mirror.importCheckpoint(ports.blobs.read(checkpoint.commitsBlob));
  } catch (error) {
    if (!(error instanceof BlobNotFound)) throw error;
    throw new ProblemError({
      code: 'checkpoint_missing',
      message: `The checkpoint ${checkpoint.commitsBlob} is missing from the blob store.`,
      fix: `Restore it from a backup, or start afresh with \`syrus job retry ${jobName(job)} --mode implementation\`.`,
    });
  }
}

export async function warnIfPruned(run: ActiveRun): Promise<void> {
  const { checkpointPrunedAt } = run.job;
  if (!checkpointPrunedAt) return;
  await run.warn(
    `This Job's checkpoint was pruned on ${checkpointPrunedAt.slice(0, 10)}, while it was closed, ` +
      'so any work that was never pushed is left out.',
  );
}
