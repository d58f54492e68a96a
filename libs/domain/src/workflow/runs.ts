import type {
  Checkpoint,
  Claimant,
  OutsideEffect,
  Problem,
  RunReport,
  RunUsageReported,
  WorkflowEvent,
} from '@syrus/contracts';
import { type Decision, Refusal } from '../decider';
import { isHeavy, stepKinds } from '../step-kinds';
import { recordable } from '../text';
import { advance, historyOf } from './advance';
import { recordableReport } from './report';
import { activeStep, isRunning, latestRun, runsOf, type Workflow } from './workflow';

function superseded(runId: string): Refusal {
  return new Refusal('superseded', `Run ${runId} has ended, so nothing more is taken from it.`);
}

export function claimRun(
  workflow: Workflow,
  runId: string,
  claimant: Claimant,
): Decision<WorkflowEvent> {
  const isQueued = runsOf(workflow).some((run) => run.id === runId && run.state === 'queued');
  if (!isQueued) return new Refusal('superseded', `Run ${runId} is no longer queued.`);
  return [{ type: 'run.started', data: { runId, claimant } }];
}

export type RunFact = Extract<
  WorkflowEvent,
  {
    type:
      | 'workflow.source_pinned'
      | 'workflow.loop_limited'
      | 'workflow.checkpointed'
      | 'run.graded'
      | 'run.submitted';
  }
>;

export function recordFacts(
  workflow: Workflow,
  runId: string,
  facts: RunFact[],
): Decision<WorkflowEvent> {
  return isRunning(workflow, runId) ? facts : superseded(runId);
}

/** Taken even from a Run that was superseded, since the money is spent all the same. */
export function reportUsage(workflow: Workflow, data: RunUsageReported): WorkflowEvent[] {
  const run = runsOf(workflow).find(({ id }) => id === data.runId);
  const isFinal = run?.report.agent && !run.report.agent.isPartial;
  return !run?.startedAt || isFinal ? [] : [{ type: 'run.usage_reported', data }];
}

export function hasPassedGraders(workflow: Workflow, treeSha: string | undefined): boolean {
  if (treeSha === undefined) return false;
  return runsOf(workflow).some(
    ({ problem, report }) => !problem && report.passedGrade && report.treeSha === treeSha,
  );
}

/** The fence: only a live Run may act outside, and it may publish only a tree that passed. */
export function declareEffect(
  workflow: Workflow,
  runId: string,
  effect: OutsideEffect,
): Decision<WorkflowEvent> {
  if (!isRunning(workflow, runId)) return superseded(runId);
  const declared: WorkflowEvent = { type: 'run.effect_declared', data: { runId, effect } };
  if (effect.kind === 'comment') return [declared];
  const kind = activeStep(workflow)?.kind ?? '';
  if (!stepKinds[kind]?.publishes) return new Refusal('conflict', `A ${kind} Step cannot publish.`);
  if (!hasPassedGraders(workflow, effect.treeSha)) {
    return new Refusal('conflict', `Tree ${effect.treeSha} has not passed the required graders.`);
  }
  return [declared];
}

export type RunOutcome = { state: 'succeeded' | 'skipped' } | { state: 'failed'; problem: Problem };

export interface EndRun {
  runId: string;
  outcome: RunOutcome;
  report: RunReport;
  checkpoint?: Checkpoint;
  /** The executor that holds the workspace, if it will take the next Run too. */
  nextClaimant?: Claimant;
  /** That executor is under pressure, so it leaves a heavy Step to the queue. */
  onlyBookkeeping?: boolean;
}

export function endRun(workflow: Workflow, command: EndRun): Decision<WorkflowEvent> {
  const { runId, outcome, checkpoint, nextClaimant } = command;
  const step = activeStep(workflow);
  if (!step || latestRun(step).id !== runId) return superseded(runId);
  // A Run that should not start can fail from the queue. Only a claimed one can pass.
  if (outcome.state !== 'failed' && !isRunning(workflow, runId)) return superseded(runId);

  const problem = outcome.state === 'failed' ? recordable(outcome.problem) : undefined;
  const report = recordableReport(command.report);
  const history = historyOf(workflow);
  history.results.set(step.id, problem ?? 'passed');
  return [
    ...(checkpoint ? [{ type: 'workflow.checkpointed', data: checkpoint } as const] : []),
    { type: 'run.ended', data: { runId, state: outcome.state, problem, report } },
    ...advance(workflow, history, (kind) =>
      command.onlyBookkeeping && isHeavy(kind) ? undefined : nextClaimant,
    ),
  ];
}
