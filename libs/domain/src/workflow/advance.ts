import type { Claimant, WorkflowEvent } from '@syrus/contracts';
import { escalate, remedyFor } from '../remedies';
import { type History, type PlannedStep, progressOf, type StepResult } from './engine';
import { isActive, latestRun, runsOf, type Workflow } from './workflow';

export function historyOf({ steps, loopLimits }: Workflow): History {
  const results = new Map<string, StepResult>();
  for (const step of steps) {
    const run = latestRun(step);
    if (!isActive(run)) results.set(step.id, run.problem ?? 'passed');
  }
  return { results, loopLimits };
}

export function queueRun(
  workflow: Workflow,
  step: PlannedStep,
  claimant?: Claimant,
): WorkflowEvent[] {
  const runId = `${workflow.workflowId}-${runsOf(workflow).length + 1}`;
  const { id: stepId, kind: stepKind, repairsStepId } = step;
  const queued: WorkflowEvent = {
    type: 'run.queued',
    data: { runId, stepId, stepKind, repairsStepId },
  };
  return claimant ? [queued, { type: 'run.started', data: { runId, claimant } }] : [queued];
}

/** What follows from the history: the next Step's Run, or the end of the Workflow. */
export function advance(
  workflow: Workflow,
  history: History,
  claimantFor?: (stepKind: string) => Claimant | undefined,
): WorkflowEvent[] {
  const progress = progressOf(workflow.template, history);
  if (progress.status === 'next') {
    const { stop: problem } = workflow;
    if (!problem) return queueRun(workflow, progress.step, claimantFor?.(progress.step.kind));
    const remedy = remedyFor(problem.code);
    return [{ type: 'workflow.ended', data: { outcome: 'failed', problem, remedy } }];
  }
  if (progress.status === 'passed') {
    return [{ type: 'workflow.ended', data: { outcome: 'succeeded' } }];
  }
  // No loop had a round left for it, or no `try` had a branch.
  const isSpent = progress.remedy.action === 'repair' || progress.remedy.action === 'branch';
  const remedy = isSpent ? escalate : progress.remedy;
  return [
    { type: 'workflow.ended', data: { outcome: 'failed', problem: progress.problem, remedy } },
  ];
}
