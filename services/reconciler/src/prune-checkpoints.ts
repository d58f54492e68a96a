import { finishPruning, jobs, pruneCheckpoints } from '@syrus/domain';
import type { ServicePorts } from '@syrus/projections';
import { serviceCause } from '@syrus/service-kit';
import { eachApart } from './each-apart';

const jobsPerRound = 200;
/** A blob is written before the event that names it, so a fresh one may have a user unseen. */
const minIdleMs = 60 * 60_000;

/** Deletes the checkpoints of Jobs that have been closed for long enough. */
export async function pruneClosedJobs(ports: ServicePorts): Promise<void> {
  const { readModels, clock, settings } = ports;
  const closedBy = new Date(clock.now().getTime() - settings.keepCheckpointsMs);
  await readModels.catchUp();
  const nominees = await readModels.checkpoints.jobsPrunableBy(closedBy, jobsPerRound);
  await eachApart(ports, nominees, ({ jobId }) => prune(ports, jobId, closedBy));
}

/** The event comes first, so a blob that is missing and that no such event names was lost. */
async function prune(ports: ServicePorts, jobId: string, closedBy: Date): Promise<void> {
  const { streams, readModels, blobs } = ports;
  const cause = serviceCause('reconciler', jobId);
  const own = await unshared(ports, jobId, await readModels.checkpoints.blobsOf(jobId));
  const { state } = await streams.update(jobs, jobId, cause, (job) =>
    pruneCheckpoints(job, own, closedBy),
  );
  let isFinished = true;
  for (const blob of await unshared(ports, jobId, state.pruning?.undeletedBlobs ?? [])) {
    if (!(await blobs.deleteIfIdle(blob, minIdleMs))) isFinished = false;
  }
  if (isFinished) await streams.update(jobs, jobId, cause, finishPruning);
}

/** A shared blob goes with the last of its Jobs to be pruned. */
async function unshared(
  { streams, readModels }: ServicePorts,
  jobId: string,
  blobs: string[],
): Promise<string[]> {
  await readModels.catchUp();
  const kept = new Set<string>();
  for (const use of await readModels.checkpoints.sharedBeyond(jobId, blobs)) {
    if (!kept.has(use.blob) && !(await streams.load(jobs, use.jobId)).pruning) kept.add(use.blob);
  }
  return blobs.filter((blob) => !kept.has(blob));
}
