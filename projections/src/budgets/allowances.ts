import type { Ceiling } from '@syrus/contracts';
import {
  type Allowance,
  allowancesOf,
  ceilingsOf,
  reachedCeilings,
  type Repository,
  runsOf,
  settingOf,
  stillInForce,
  utcDay,
  workflows,
} from '@syrus/domain';
import type { ServicePorts } from '../read-models';

export interface Claim {
  repository: Repository;
  jobId: string;
  day: string;
  /** The Run that asks, whose own spend is left out. */
  runId?: string;
}

/** Where no ceiling needs them, it asks nothing of the read models. */
export async function allowancesFor(
  { readModels }: ServicePorts,
  { repository, jobId, day, runId }: Claim,
): Promise<Allowance[]> {
  const ceilings = ceilingsOf(repository.settings, day);
  if (ceilings.every(({ scope }) => scope === 'run')) return allowancesOf(ceilings, {});
  await readModels.catchUp();
  return allowancesOf(ceilings, {
    job: await readModels.spend.total({ jobId }, runId),
    day: await readModels.spend.total({ repositoryId: repository.repositoryId, day }, runId),
  });
}

/** Those that keep a Job from its next agent Run. Any that no new day lifts comes first. */
export async function ceilingsInTheWay(
  ports: ServicePorts,
  repository: Repository,
  jobId: string,
  workflowId: string | undefined,
): Promise<Ceiling[]> {
  const day = utcDay(ports.clock.now());
  const ceilings = ceilingsOf(repository.settings, day);
  if (ceilings.length === 0) return [];
  const workflow = workflowId ? await ports.streams.find(workflows, workflowId) : undefined;
  const stopped = stillInForce(workflow && runsOf(workflow).at(-1)?.report.ceiling, ceilings);
  const spent = reachedCeilings(await allowancesFor(ports, { repository, jobId, day }));
  const reached = [...stopped, ...spent].map(settingOf);
  return ceilings.filter((ceiling) => reached.includes(settingOf(ceiling)));
}
