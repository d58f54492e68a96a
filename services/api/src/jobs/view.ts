import type {
  JobSummaryView,
  JobView,
  RetryView,
  RunView,
  StepView,
  WithheldComment,
  WorkflowView,
} from '@syrus/contracts';
import {
  type Ancestry,
  costOf,
  historyOf,
  isAccepted,
  isActive,
  isOpen,
  type Job,
  jobName,
  latestRun,
  phaseOf,
  priorityOf,
  remainingSteps,
  type Run,
  runsOf,
  type Surroundings,
  waitOf,
  type Workflow,
} from '@syrus/domain';
import { type Advert, whyNoExecutor } from '@syrus/service-kit';
import { dependencyViews } from './dependency-view';
import { fullWaitOf } from './why';

export interface JobHistory extends Surroundings {
  /** Oldest first. */
  workflows: Workflow[];
  /** The live ones, if it has a Run that none has claimed. */
  executors: Advert[];
  ancestry: Ancestry;
}

export function jobSummaryView(surroundings: Surroundings): JobSummaryView {
  const { job, repository, intent } = surroundings;
  const phase = phaseOf(job, intent);
  const wait =
    isOpen(job) && intent?.unit?.state === 'deferred' ? intent.unit.interruption : undefined;
  const hasFailed = phase === 'failed' || job.closureReason === 'too_many_failures';
  const failure = hasFailed ? job.lastAttempt?.problem : undefined;
  return {
    id: jobName(job),
    repository: repository.description.fullName,
    title: job.request.title,
    owner: job.ownerId,
    state: isOpen(job) ? 'open' : 'closed',
    phase,
    priority: priorityOf(job),
    issueNumber: job.issue?.number ?? null,
    prNumber: job.pullRequest?.number ?? null,
    prUrl: job.pullRequest?.url ?? null,
    closureReason: job.closureReason ?? null,
    createdAt: job.createdAt,
    problem: wait?.problem ?? failure ?? null,
    nextAttemptAt: wait?.dueAt ?? null,
    wait: waitOf(surroundings) ?? null,
  };
}

export function jobView(history: JobHistory): JobView {
  const { job, repository, workflows, executors } = history;
  const wait = fullWaitOf(history) ?? null;
  const cost = costOf(workflows);
  const latestRuns = workflows.slice(-1).flatMap(runsOf);
  const warnings = new Set(latestRuns.flatMap(({ report }) => report.warnings ?? []));
  const obstacle = wait?.reason === 'executor' && whyNoExecutor(repository, executors);
  if (obstacle) warnings.add(`${obstacle.message} ${obstacle.fix}`);
  if (job.droppedRetry) warnings.add(`A retry was not launched. ${job.droppedRetry.cause}`);
  return {
    ...jobSummaryView(history),
    wait,
    paused: job.pause !== undefined,
    retry: retryView(job),
    branch: job.branch,
    defaultBranch: repository.description.defaultBranch,
    ...dependencyViews(history),
    cloneUrl: repository.description.cloneUrl,
    issueUrl: job.issue?.url ?? null,
    pushedSha: job.pushedSha ?? null,
    busy: job.work.length > 0,
    costUsd: cost.isComplete ? cost.knownUsd : null,
    warnings: [...warnings],
    withheldComments: withheldComments(history),
    workflows: workflows.map(workflowView),
  };
}

/** Those that the latest Run to read the issue left out, and that nobody has accepted since. */
export function withheldComments({ job, workflows }: JobHistory): WithheldComment[] {
  const reader = workflows.flatMap(runsOf).findLast(({ report }) => report.withheldComments);
  return (reader?.report.withheldComments ?? []).filter((comment) => !isAccepted(job, comment));
}

function retryView({ lastRetry }: Job): RetryView | null {
  if (!lastRetry) return null;
  const { mode, action, by, reason = null, at } = lastRetry;
  return { mode, action, by, reason, at };
}

function workflowView(workflow: Workflow): WorkflowView {
  const begun = workflow.steps.map((step): StepView => ({
    id: step.id,
    kind: step.kind,
    state: latestRun(step).state,
    isRepair: step.repairsStepId !== undefined,
    runs: step.runs.map(runView),
  }));
  const planned = isActive(workflow) ? remainingSteps(workflow.template, historyOf(workflow)) : [];
  const toCome = planned
    .filter(({ id }) => !begun.some((step) => step.id === id))
    .map(({ id, kind, repairsStepId }): StepView => {
      return { id, kind, state: 'queued', isRepair: repairsStepId !== undefined, runs: [] };
    });
  return {
    id: workflow.workflowId,
    trigger: workflow.order.trigger,
    state: workflow.state,
    createdAt: workflow.createdAt,
    baseBranch: workflow.source?.baseBranch ?? null,
    baseSha: workflow.source?.baseSha ?? null,
    problem: workflow.ending?.problem ?? null,
    steps: [...begun, ...toCome],
  };
}

function runView(run: Run): RunView {
  return {
    id: run.id,
    state: run.state,
    startedAt: run.startedAt ?? null,
    endedAt: run.endedAt ?? null,
    problem: run.problem ?? null,
    headSha: run.report.headSha ?? null,
    diffBlob: run.report.diffBlob ?? null,
    agent: run.report.agent ?? null,
    graders: run.graders,
    submissions: run.submissions,
  };
}
