import type { TerminalUnitsRepairRequest } from '@syrus/contracts';
import { leakedGrants } from '@syrus/domain';
import { loadSituation, type ServicePorts } from '@syrus/projections';
import { jobNamed } from '../../jobs/lookup';
import { findingItem, type RepairItem, type RepairPlan } from './repair';

/** Releases the slots and locks of attempts that are over. It writes to no Job, Intent or Workflow. */
export async function planTerminalUnits(
  ports: ServicePorts,
  request: TerminalUnitsRepairRequest,
): Promise<RepairPlan> {
  await ports.readModels.catchUp();
  const jobId = request.job === undefined ? undefined : (await jobNamed(ports, request.job)).jobId;
  const items: RepairItem[] = [];
  for (const { job, intentId } of await ports.readModels.situations.admitted()) {
    if (jobId !== undefined && job.jobId !== jobId) continue;
    const situation = await loadSituation(ports, { jobId: job.jobId, intentId });
    items.push(...leakedGrants(situation).map((leak) => findingItem(ports, job, leak)));
  }
  return { request: ['terminal-units', jobId], items };
}
