import type { Cause } from '@syrus/contracts';
import { type Intent, intents, retryBatches } from '@syrus/domain';
import type { ServicePorts } from '../read-models';
import { launchRetries, type Standing, standingOf } from './launch';

/** The refreshes that must succeed before this Intent's own may begin. */
export async function upstreamRefreshes(
  ports: ServicePorts,
  { order, unit }: Intent,
): Promise<{ number: number; standing: Standing }[]> {
  if (order.retry?.mode !== 'refresh_base' || unit?.workflowId) return [];
  const batch = await ports.streams.load(retryBatches, order.retry.retryId);
  const after = batch.items.find(({ jobId }) => jobId === order.subject.id)?.after ?? [];
  return Promise.all(
    batch.items
      .filter(({ number }) => after.includes(number))
      .map(async (item) => ({
        number: item.number,
        standing: await standingOf(ports, batch, item),
      })),
  );
}

export async function hasFailedUpstream(ports: ServicePorts, intent: Intent): Promise<boolean> {
  return (await upstreamRefreshes(ports, intent)).some(({ standing }) => standing === 'failed');
}

/** It takes the whole batch on, and so also drops the Jobs that depend on this one. */
export async function dropIfUpstreamFailed(
  ports: ServicePorts,
  intentId: string,
  cause: Cause,
): Promise<void> {
  const { streams } = ports;
  const { retry } = (await streams.load(intents, intentId)).order;
  if (retry) await launchRetries(ports, await streams.load(retryBatches, retry.retryId), cause);
}
