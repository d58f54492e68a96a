import type { Conclusion, WorkflowCreated, WorkflowEvent } from '@syrus/contracts';
import { advance, historyOf, queueRun } from './advance';
import { type PlannedStep, progressOf } from './engine';
import { isActive, runsOf, type Workflow, workflows } from './workflow';

export function createWorkflow(
  workflow: Workflow | undefined,
  data: WorkflowCreated,
): WorkflowEvent[] {
  if (workflow) return [];
  const created: WorkflowEvent = { type: 'workflow.created', data };
  const fresh = workflows.evolve(undefined, { ...created, time: '' });
  return [created, ...advance(fresh, historyOf(fresh))];
}

/** The Step that failed or, if the Workflow was stopped between two, the second. */
export function stepToResume(workflow: Workflow): PlannedStep | undefined {
  const progress = progressOf(workflow.template, historyOf(workflow));
  return progress.status === 'next' ? progress.step : workflow.steps.at(-1);
}

/** Gives that Step a new Run. Each attempt number works once. */
export function resumeWorkflow(
  workflow: Workflow,
  attempt: number,
  keepsSource?: boolean,
): WorkflowEvent[] {
  const step = stepToResume(workflow);
  if (workflow.state !== 'failed' || attempt <= workflow.attempt || !step) return [];
  return [
    { type: 'workflow.resumed', data: { attempt, keepsSource } },
    ...queueRun(workflow, step),
  ];
}

export function cancelWorkflow(workflow: Workflow): WorkflowEvent[] {
  if (!isActive(workflow)) return [];
  const cancelledRuns = runsOf(workflow)
    .filter(isActive)
    .map(({ id: runId }): WorkflowEvent => {
      return { type: 'run.ended', data: { runId, state: 'cancelled', report: {} } };
    });
  return [...cancelledRuns, { type: 'workflow.ended', data: { outcome: 'cancelled' } }];
}

export function conclusionOf(workflow: Workflow): Conclusion | undefined {
  return runsOf(workflow).at(-1)?.report.conclusion;
}
