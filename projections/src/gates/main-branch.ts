import { baseBranches, landingHold } from '@syrus/domain';
import type { Gate } from './gate';

/** The repair must be able to land, but nothing else may ride along with it. */
export const mainBranch: Gate = async ({ intent: { order }, job, repository }, { streams }) => {
  const isRepair = job.repairsBaseSha && order.jobIds.every((jobId) => jobId === job.jobId);
  if (!order.lands || isRepair) return undefined;
  const base = await streams.find(baseBranches, order.repositoryId);
  return base && landingHold(base, repository);
};
