import type {
  Checkpoint,
  Claimant,
  GraderResult,
  LifecycleState,
  Problem,
  RunQueued,
  RunReport,
  RunUsageReported,
  Submission,
  WorkflowCreated,
  WorkflowEnded,
  WorkflowEvent,
  WorkflowSource,
} from '@syrus/contracts';
import { type Decider, existing } from '../decider';

export interface Run {
  id: string;
  state: LifecycleState;
  queuedAt: string;
  startedAt?: string;
  endedAt?: string;
  claimant?: Claimant;
  problem?: Problem;
  report: RunReport;
  graders: GraderResult[];
  submissions: Submission[];
}

/** A Step is in the state of its latest Run. */
export interface Step {
  id: string;
  kind: string;
  repairsStepId?: string;
  runs: [...Run[], Run];
}

export interface Workflow extends WorkflowCreated {
  state: Exclude<LifecycleState, 'skipped'>;
  createdAt: string;
  /** Goes up each time the Workflow resumes from a failed Step. */
  attempt: number;
  steps: Step[];
  loopLimits: Record<string, number>;
  source?: WorkflowSource;
  keepsSource?: boolean;
  checkpoint?: Checkpoint;
  /** Of that checkpoint and the earlier ones. */
  checkpointBlobs: string[];
  /** Why it must start no further Step in this attempt. */
  stop?: Problem;
  ending?: WorkflowEnded & { at: string };
}

export const workflows: Decider<Workflow, WorkflowEvent> = {
  category: 'workflow',
  version: 3,
  evolve(state, event) {
    const { time } = event;
    if (event.type === 'workflow.created') {
      return {
        ...event.data,
        state: 'queued',
        createdAt: time,
        attempt: 1,
        steps: [],
        loopLimits: {},
        checkpointBlobs: [],
      };
    }
    const workflow = existing(state, event);
    switch (event.type) {
      case 'workflow.source_pinned':
        return { ...workflow, source: event.data };
      case 'workflow.loop_limited': {
        const loopLimits = { ...workflow.loopLimits, [event.data.name]: event.data.maxRounds };
        return { ...workflow, loopLimits };
      }
      case 'workflow.checkpointed': {
        const checkpointBlobs = [...workflow.checkpointBlobs, event.data.commitsBlob];
        return { ...workflow, checkpoint: event.data, checkpointBlobs };
      }
      case 'workflow.stop_requested':
        return { ...workflow, stop: event.data.problem };
      case 'workflow.resumed': {
        const { attempt, keepsSource } = event.data;
        return {
          ...workflow,
          state: 'running',
          attempt,
          keepsSource,
          stop: undefined,
          ending: undefined,
        };
      }
      case 'workflow.ended':
        return { ...workflow, state: event.data.outcome, ending: { ...event.data, at: time } };
      case 'run.queued':
        return withQueuedRun(workflow, event.data, time);
      case 'run.started':
        return changeRun({ ...workflow, state: 'running' }, event.data.runId, () => ({
          state: 'running',
          startedAt: time,
          claimant: event.data.claimant,
        }));
      case 'run.graded':
        return changeRun(workflow, event.data.runId, (run) => ({
          graders: [...run.graders, event.data.grader],
        }));
      case 'run.submitted':
        return changeRun(workflow, event.data.runId, (run) => ({
          submissions: [...run.submissions, event.data.submission],
        }));
      case 'run.effect_declared':
        return workflow;
      case 'run.ended': {
        const { runId, ...ending } = event.data;
        return changeRun(workflow, runId, ({ report }) => ({
          ...ending,
          report: { ...report, ...ending.report },
          endedAt: time,
        }));
      }
      case 'run.usage_reported':
        return withUsage(workflow, event.data);
    }
  },
};

function withQueuedRun(workflow: Workflow, queued: RunQueued, queuedAt: string): Workflow {
  const { runId: id, stepId, stepKind: kind, repairsStepId } = queued;
  const run: Run = { id, state: 'queued', queuedAt, report: {}, graders: [], submissions: [] };
  const earlierRuns = workflow.steps.find((step) => step.id === stepId)?.runs ?? [];
  const step: Step = { id: stepId, kind, repairsStepId, runs: [...earlierRuns, run] };
  return { ...workflow, steps: [...workflow.steps.filter(({ id }) => id !== stepId), step] };
}

function changeRun(
  workflow: Workflow,
  runId: string,
  change: (run: Run) => Partial<Run>,
): Workflow {
  const steps = workflow.steps.map((step): Step => {
    const run = latestRun(step);
    if (run.id !== runId) return step;
    return { ...step, runs: [...step.runs.slice(0, -1), { ...run, ...change(run) }] };
  });
  return { ...workflow, steps };
}

/** It may arrive after the Run was ended by another, and even after the next has begun. */
function withUsage(workflow: Workflow, { runId, agent }: RunUsageReported): Workflow {
  const update = (run: Run): Run =>
    run.id === runId ? { ...run, report: { ...run.report, agent } } : run;
  const steps = workflow.steps.map((step) => ({
    ...step,
    runs: step.runs.map(update) as Step['runs'],
  }));
  return { ...workflow, steps };
}

export function latestRun(step: Step): Run {
  return step.runs.at(-1) as Run;
}

export function runsOf(workflow: Workflow): Run[] {
  return workflow.steps.flatMap((step) => step.runs);
}

export function isActive({ state }: { state: LifecycleState }): boolean {
  return state === 'queued' || state === 'running';
}

/** The Step whose Run is queued or running. */
export function activeStep(workflow: Workflow): Step | undefined {
  return workflow.steps.find((step) => isActive(latestRun(step)));
}

export function isRunning(workflow: Workflow, runId: string): boolean {
  return runsOf(workflow).some((run) => run.id === runId && run.state === 'running');
}
