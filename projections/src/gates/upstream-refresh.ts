import { jobName, retryBatches } from '@syrus/domain';
import { standingOf } from '../retries/launch';
import type { Gate } from './gate';

/** A Job that is refreshed together with its upstream needs the commit that the upstream pushes. */
export const upstreamRefresh: Gate = async ({ intent: { order, unit }, job }, ports) => {
  if (order.retry?.mode !== 'refresh_base' || unit?.workflowId) return undefined;
  const batch = await ports.streams.load(retryBatches, order.retry.retryId);
  const after = batch.items.find(({ jobId }) => jobId === job.jobId)?.after ?? [];
  for (const upstream of batch.items.filter(({ number }) => after.includes(number))) {
    if ((await standingOf(ports, batch, upstream)) === 'succeeded') continue;
    return {
      reason: 'dependency',
      message: `It depends on ${jobName(upstream)}, whose base is refreshed first.`,
      fix: `It starts when that succeeds; see \`syrus job why ${jobName(upstream)}\`.`,
    };
  }
  return undefined;
};
