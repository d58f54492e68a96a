import type { Hold } from '@syrus/contracts';
import { instances, manualHold, type Pool, type Repository, theInstance } from '@syrus/domain';
import type { ServicePorts } from '@syrus/projections';
import { liveExecutors, whyPressed } from '@syrus/service-kit';

export async function pauseOf(
  { streams }: ServicePorts,
  repository: Repository,
): Promise<Hold | undefined> {
  return manualHold({ repository, instance: await streams.find(instances, theInstance) })?.hold;
}

export async function pressureOn(
  ports: ServicePorts,
  repository: Repository,
): Promise<Hold | undefined> {
  const obstacle = whyPressed(repository, await liveExecutors(ports));
  return obstacle && { reason: 'admission', ...obstacle };
}

/** How many more high-cost Workflows may start, in all repositories together. */
export async function highCostRoom({ settings, readModels }: ServicePorts): Promise<number> {
  if (settings.maxHighCostWorkflows === 0) return Infinity;
  const grants = [...(await readModels.pools.inUse()).values()].flatMap((pool) => pool.grants);
  return settings.maxHighCostWorkflows - grants.filter(({ highCost }) => highCost).length;
}

export function highCostHold({ settings }: ServicePorts): Hold {
  return {
    reason: 'admission',
    message: `The limit of ${settings.maxHighCostWorkflows} on Workflows with agents or graders is reached.`,
    fix: 'It starts in its turn, or sooner with a higher SYRUS_MAX_HIGH_COST_WORKFLOWS.',
  };
}

/** The ids of the held pools, the longest held first. */
export function heldInTurn(pools: Map<string, Pool>): string[] {
  return [...pools]
    .flatMap(([id, { hold }]) => (hold ? [{ id, sinceMs: Date.parse(hold.since) }] : []))
    .sort((left, right) => left.sinceMs - right.sinceMs)
    .map(({ id }) => id);
}
