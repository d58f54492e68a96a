import type { ProblemCode } from '@syrus/contracts';
import { stepKinds } from '../step-kinds';
import type { Run, Workflow } from './workflow';

const cutOffCodes: ProblemCode[] = ['worker_died', 'worker_stopped', 'paused', 'preempted'];

/** Its agent may have spent money and had no chance to say how much. */
function wasCutOff({ state, startedAt, problem }: Run): boolean {
  const wasStopped = problem && cutOffCodes.includes(problem.code);
  return startedAt !== undefined && (state === 'cancelled' || wasStopped === true);
}

export interface Cost {
  /** The sum of what providers reported. */
  knownUsd: number;
  /** False if some agent Run's cost is missing from the sum. */
  isComplete: boolean;
}

export function costOf(workflows: Workflow[]): Cost {
  const costs = workflows
    .flatMap((workflow) => workflow.steps)
    .filter((step) => stepKinds[step.kind]?.agentTools)
    .flatMap((step) => step.runs)
    .filter((run) => run.report.agent ?? wasCutOff(run))
    .map((run) => run.report.agent?.costUsd);
  return {
    knownUsd: costs.reduce((sum: number, cost) => sum + (cost ?? 0), 0),
    isComplete: !costs.includes(undefined),
  };
}
