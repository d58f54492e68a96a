import type { BudgetUnit } from '@syrus/contracts';
import { stepKinds } from '../step-kinds';
import type { Run, Workflow } from '../workflow/workflow';

export interface Tally {
  /** The sum of what was reported. */
  known: number;
  /** Runs whose figure is missing, or not final. */
  unknownRuns: number;
}

export type Spend = Record<BudgetUnit, Tally>;

export interface Usage {
  costUsd?: number;
  inputTokens?: number;
  outputTokens?: number;
  isPartial?: boolean;
}

export function spendOf({ costUsd, inputTokens, outputTokens, isPartial }: Usage = {}): Spend {
  const tally = (amount: number | undefined): Tally => ({
    known: Math.max(0, amount ?? 0),
    unknownRuns: Number(amount === undefined || isPartial === true),
  });
  const tokens = inputTokens === undefined ? undefined : inputTokens + (outputTokens ?? 0);
  return { usd: tally(costUsd), tokens: tally(tokens) };
}

/** Its agent may have spent money and had no chance to say how much. */
function wasCutOff({ state, startedAt, problem }: Run): boolean {
  return startedAt !== undefined && (state === 'cancelled' || problem?.code === 'worker_died');
}

/** Those in which an agent ran, or may have, however they ended. */
export function spendingRuns({ steps }: Workflow): Run[] {
  return steps
    .filter((step) => stepKinds[step.kind]?.agentTools)
    .flatMap((step) => step.runs)
    .filter((run) => run.report.agent ?? wasCutOff(run));
}

export function utcDay(time: Date): string {
  return time.toISOString().slice(0, 10);
}

/** All of a Run's spend belongs to the day on which it started. */
export function dayOfRun({ startedAt, queuedAt }: Run): string {
  return utcDay(new Date(startedAt ?? queuedAt));
}
