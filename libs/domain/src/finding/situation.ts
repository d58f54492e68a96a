import type { CheckName, Diagnosis, Problem, RepairName } from '@syrus/contracts';
import { derivedId } from '../ids';
import type { Intent } from '../intent/intent';
import type { Job } from '../job/job';
import type { Pool } from '../pool';
import type { Repository } from '../repository';
import type { Workflow } from '../workflow/workflow';

/** One piece of a Job's work, as each stream that has a part in it sees it. */
export interface Situation {
  intentId: string;
  job: Job;
  repository: Repository;
  pool: Pool | undefined;
  intent: Intent | undefined;
  workflow: Workflow | undefined;
}

export interface Fault extends Pick<Problem, 'code' | 'message'> {
  repair: RepairName;
  /** Tells this occurrence from a later one in the same Intent. */
  occasion?: string | number;
  grantId?: string;
}

export function diagnosisOf(
  check: CheckName,
  { intentId, job: { jobId, repositoryId }, workflow }: Situation,
  { code, message, repair, occasion = '', grantId }: Fault,
): Diagnosis {
  return {
    findingId: derivedId('finding', code, repair, intentId, grantId ?? '', occasion),
    check,
    problem: { code, message },
    repair,
    repositoryId,
    jobId,
    intentId,
    workflowId: workflow?.workflowId,
    grantId,
  };
}
