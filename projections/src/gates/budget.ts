import { budgetHold, needsAgent } from '@syrus/domain';
import { ceilingsInTheWay } from '../budgets/allowances';
import type { Gate } from './gate';

/** Only agents spend, so work that resumes at any other Step goes on. */
export const budget: Gate = async ({ intent, job, repository }, ports) => {
  if (!needsAgent(intent)) return undefined;
  const [ceiling] = await ceilingsInTheWay(ports, repository, job.jobId, intent.unit?.workflowId);
  return ceiling && budgetHold(ceiling, { job, repository });
};
