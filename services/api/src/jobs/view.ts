import type {
  JobEpicView,
  JobSummaryView,
  JobView,
  RetryView,
  ReviewView,
  RunView,
  StepView,
  TimelinePage,
  TriageView,
  WithheldComment,
  WorkflowView,
} from '@syrus/contracts';
import {
  type Ancestry,
  awaitedRound,
  baseRepositoryOf,
  checkOverrideOf,
  costOf,
  doubtAbout,
  type Epic,
  epicName,
  failingChecksOf,
  historyOf,
  intentInHand,
  isAccepted,
  isActive,
  isOpen,
  type Job,
  jobName,
  latestRun,
  phaseOf,
  priorityOf,
  pullRepositoryOf,
  remainingSteps,
  type Run,
  runsOf,
  spendingRuns,
  type Surroundings,
  waitOf,
  warningsOf,
  type Workflow,
} from '@syrus/domain';
import { fullWaitOf } from '@syrus/projections';
import { type Advert, whyNoExecutor } from '@syrus/service-kit';
import { dependencyViews } from './dependency-view';
import { feedbackViews } from './feedback-view';

export interface JobHistory extends Surroundings {
  /** Oldest first. */
  workflows: Workflow[];
  /** The live ones, if it has a Run that none has claimed. Unknown for the past. */
  executors: Advert[] | undefined;
  ancestry: Ancestry;
  epic: Epic | undefined;
  /** The name of the other Job that has the Workflows of its latest train. */
  trainJob: string | null;
  review: ReviewView | null;
  timeline: TimelinePage;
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
  const warnings = new Set(workflows.slice(-1).flatMap(warningsOf));
  const obstacle = wait?.reason === 'executor' && executors && whyNoExecutor(repository, executors);
  if (obstacle) warnings.add(`${obstacle.message} ${obstacle.fix}`);
  const doubt = doubtAbout(job, history.epic);
  if (doubt) warnings.add(doubt.message);
  if (job.droppedRetry) warnings.add(`A retry was not launched. ${job.droppedRetry.cause}`);
  return {
    ...jobSummaryView(history),
    wait,
    requestBlob: job.request.bodyBlob,
    triage: wait?.reason === 'triage' ? triageView(job) : null,
    paused: job.pause !== undefined,
    retry: retryView(job),
    branch: job.branch,
    targetRepository: job.target?.fullName ?? null,
    prRepository: job.pullRequest ? pullRepositoryOf(repository, job).fullName : null,
    targetCloneUrl: job.target?.cloneUrl ?? null,
    defaultBranch: baseRepositoryOf(repository, job).defaultBranch,
    epic: jobEpicView(history),
    ...dependencyViews(history),
    cloneUrl: repository.description.cloneUrl,
    issueUrl: job.issue?.url ?? null,
    pushedSha: job.pushedSha ?? null,
    review: history.review,
    failingChecks: failingChecksOf(job) ?? null,
    checkOverride: checkOverrideOf(job) ?? null,
    // A landing goes on for a moment after it has closed its Job, or longer to grade the base.
    // Workflows are also read after their Job, and can be newer than it.
    busy: intentInHand(job) !== undefined || workflows.some(isActive),
    costUsd: cost.isComplete ? cost.knownUsd : null,
    warnings: [...warnings],
    withheldComments: withheldComments(history),
    ...feedbackViews(job, workflows),
    workflows: workflows.map(workflowView),
    timeline: history.timeline,
  };
}

/** Those that the latest Run to read the issue left out, and replies to triage, until accepted. */
export function withheldComments({ job, workflows }: JobHistory): WithheldComment[] {
  const reader = workflows.flatMap(runsOf).findLast(({ report }) => report.withheldComments);
  const listed = [
    ...(reader?.report.withheldComments ?? []),
    ...(awaitedRound(job)?.withheld ?? []),
  ];
  const latest = new Map(listed.map((comment) => [comment.id, comment]));
  return [...latest.values()].filter((comment) => !isAccepted(job, comment));
}

function jobEpicView({ job, epic, trainJob }: JobHistory): JobEpicView | null {
  if (!job.epic) return null;
  const issueNumber = epic?.issue?.number ?? job.epic.issueNumber ?? null;
  return { id: epic ? epicName(epic) : null, title: epic?.title ?? null, issueNumber, trainJob };
}

function triageView(job: Job): TriageView | null {
  const round = awaitedRound(job);
  if (!round) return null;
  return { round: round.number, askedAt: round.askedAt, inquiryBlob: round.inquiryBlob };
}

function retryView({ lastRetry }: Job): RetryView | null {
  if (!lastRetry) return null;
  const { mode, action, by, reason = null, at } = lastRetry;
  return { mode, action, by, reason, at };
}

function workflowView(workflow: Workflow): WorkflowView {
  const spending = new Set(spendingRuns(workflow));
  const begun = workflow.steps.map((step): StepView => ({
    id: step.id,
    kind: step.kind,
    state: latestRun(step).state,
    isRepair: step.repairsStepId !== undefined,
    branch: step.branch && `${step.branch.index + 1}/${step.branch.count}`,
    runs: step.runs.map((run) => runView(run, spending.has(run))),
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
    patches: workflow.patches,
  };
}

function runView(run: Run, isSpending: boolean): RunView {
  return {
    id: run.id,
    state: run.state,
    startedAt: run.startedAt ?? null,
    endedAt: run.endedAt ?? null,
    problem: run.problem ?? null,
    headSha: run.report.headSha ?? null,
    diffBlob: run.report.diffBlob ?? null,
    agent: run.report.agent ?? null,
    isUsageLost: (isSpending && !run.report.agent) || undefined,
    graders: run.graders,
    reusedGrade: run.report.passedGrade?.reused ?? null,
    whyGraded: run.report.whyGraded ?? null,
    submissions: run.submissions,
    review: run.report.review,
    audits: run.report.audits,
    coverage: run.report.coverage,
    remark: run.report.remark,
    multisect: run.report.multisect,
  };
}
