import { spendingRuns, spendOf } from '../budget/spend';
import { isActive, type Workflow } from './workflow';

export interface Cost {
  /** The sum of what providers reported. */
  knownUsd: number;
  /** False if some agent Run's cost is missing from the sum. */
  isComplete: boolean;
}

/** Of the Runs that have ended. */
export function costOf(workflows: Workflow[]): Cost {
  const costs = workflows
    .flatMap(spendingRuns)
    .filter((run) => !isActive(run))
    .map((run) => spendOf(run.report.agent).usd);
  return {
    knownUsd: costs.reduce((sum, { known }) => sum + known, 0),
    isComplete: costs.every(({ unknownRuns }) => unknownRuns === 0),
  };
}
