import type { Cause, PlannedRetry } from '@syrus/contracts';
import {
  confirmBatch,
  dropRetry,
  intents,
  jobName,
  jobs,
  launchRetry,
  resumeUnit,
  type RetryBatch,
  retryBatches,
  retryOf,
} from '@syrus/domain';
import type { ServicePorts } from '../read-models';

export type Standing = 'pending' | 'succeeded' | 'failed';

/** Records the plan, and launches it. After a crash between the two, the scheduler does the rest. */
export async function confirmRetries(
  ports: ServicePorts,
  plan: RetryBatch,
  cause: Cause,
): Promise<void> {
  await ports.streams.execute(retryBatches, plan.retryId, cause, (batch) =>
    confirmBatch(batch, plan),
  );
  await launchRetries(ports, plan, cause);
}

/** Launches each Job in order, and drops those whose upstream failed. Safe to repeat at any time. */
export async function launchRetries(
  ports: ServicePorts,
  batch: RetryBatch,
  cause: Cause,
): Promise<void> {
  const { streams } = ports;
  const standings = new Map<number, Standing>();
  for (const item of batch.items) {
    const { jobId, intentId, attempt } = item;
    const retry = retryOf(batch, item);
    const ownCause = { ...cause, correlationId: jobId };
    const failed = item.after.find((number) => standings.get(number) === 'failed');
    await streams.update(jobs, jobId, ownCause, (job) =>
      failed === undefined
        ? launchRetry(job, retry, item)
        : dropRetry(job, retry.retryId, upstreamFailed(failed)),
    );
    if (attempt !== undefined) {
      await streams.update(intents, intentId, ownCause, (intent) =>
        resumeUnit(intent, retry, attempt),
      );
    }
    if (item.mode === 'refresh_base') {
      standings.set(item.number, await standingOf(ports, batch, item));
    }
  }
}

function upstreamFailed(number: number): string {
  return `The base refresh of ${jobName({ number })}, which it depends on, did not succeed.`;
}

/** How the new Workflow that the batch asks of this Job has fared. */
export async function standingOf(
  { streams }: ServicePorts,
  { retryId }: RetryBatch,
  { jobId, intentId }: PlannedRetry,
): Promise<Standing> {
  const job = await streams.load(jobs, jobId);
  if (!job.retryIds.includes(retryId)) return 'pending';
  const work = job.work.find(({ retry }) => retry?.retryId === retryId);
  if (work) return work.withdrawn ? 'failed' : 'pending';
  const intent = await streams.find(intents, intentId);
  const isItsOwn = intent?.order.retry?.retryId === retryId;
  return isItsOwn && intent.ending?.outcome === 'succeeded' ? 'succeeded' : 'failed';
}
