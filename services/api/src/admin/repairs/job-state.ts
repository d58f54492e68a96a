import type { JobStateRepairRequest } from '@syrus/contracts';
import { driftOf } from '@syrus/domain';
import type { ServicePorts } from '@syrus/projections';
import { jobNamed } from '../../jobs/lookup';
import { findingItem, type RepairPlan, situationsOf } from './repair';

/** Repairs what a Job's streams disagree on. With no such drift there is nothing to do. */
export async function planJobState(
  ports: ServicePorts,
  request: JobStateRepairRequest,
): Promise<RepairPlan> {
  const job = await jobNamed(ports, request.job);
  const items = (await situationsOf(ports, job))
    .flatMap((situation) => driftOf(situation, ports.clock.now()))
    .map((diagnosis) => findingItem(ports, job, diagnosis));
  return { request: ['job-state', job.jobId], items };
}
