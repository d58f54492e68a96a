import type {
  JobView,
  RetryView,
  RunView,
  StepView,
  WhyView,
  WorkflowView,
} from '@syrus/contracts';
import { connect } from '../../client/connect';
import { jobPath } from '../../client/paths';
import { type JsonOption, oneLine, report, table } from '../../client/terminal';
import {
  describeCost,
  describeHold,
  describePhase,
  describeProblem,
  describeRun,
  describeState,
  describeStep,
  describeWait,
} from '../../client/wording';
import { describeDependencies } from './dependencies';

const stepWidth = 20;

export async function show(name: string, options: JsonOption): Promise<void> {
  const job = await connect(process.env).get<JobView>(jobPath(name));
  report(options, job, () => [
    oneLine(`${job.id} ${job.title}`),
    ...table(factsOf(job)),
    ...job.warnings.map((warning) => `warning: ${oneLine(warning)}`),
    ...withheldLines(job),
    ...job.workflows.flatMap(workflowLines),
  ]);
}

export async function why(name: string, options: JsonOption): Promise<void> {
  const answer = await connect(process.env).get<WhyView>(`${jobPath(name)}/why`);
  report(options, answer, () => [oneLine(answer.text)]);
}

function factsOf(job: JobView): string[][] {
  const facts = {
    Phase: describePhase(job),
    Problem: job.problem && describeProblem(job.problem),
    Waiting: describeHold(job) ?? (job.nextAttemptAt && describeWait(job)),
    Paused: job.paused && job.wait?.reason !== 'manual' && 'yes',
    Priority: job.priority !== 'medium' && job.priority,
    Retried: job.retry && describeRetry(job.retry),
    Repository: job.repository,
    Owner: job.owner,
    Branch: job.branch,
    'Depends on': describeDependencies(job),
    'Stacked on': job.stackedOn && `${job.stackedOn.branch} (${job.stackedOn.job})`,
    Issue: job.issueUrl,
    'Pull request': job.prUrl,
    Cost: describeCost(job.costUsd),
  };
  return Object.entries(facts).flatMap(([label, value]) => (value ? [[label, value]] : []));
}

function describeRetry({ mode, by, at, reason }: RetryView): string {
  return `${mode}, by ${by} at ${at}${reason ? `: ${reason}` : ''}`;
}

function withheldLines({ id, withheldComments }: JobView): string[] {
  if (withheldComments.length === 0) return [];
  const rows = withheldComments.map((comment) => [comment.id, comment.author, comment.url]);
  return [
    '',
    `Comments left out of the prompt. Read them, then run \`syrus job accept ${id} [ID...]\`:`,
    ...table(rows).map((line) => `  ${line}`),
  ];
}

function workflowLines(workflow: WorkflowView): string[] {
  const { trigger, createdAt, steps } = workflow;
  const heading = `Workflow ${trigger}: ${describeState(workflow)} (${createdAt})`;
  return ['', heading, ...steps.flatMap(stepLines)];
}

function stepLines(step: StepView): string[] {
  const label = `  ${describeStep(step).padEnd(stepWidth)}`;
  if (step.runs.length === 0) return [`${label}to come`];
  return step.runs.flatMap((run) => [
    `${label}${describeRun(run)} (Run ${run.id})`,
    ...detailsOf(run).map((detail) => `    ${oneLine(detail)}`),
  ]);
}

function detailsOf({ graders, submissions, problem }: RunView): string[] {
  return [
    ...graders.map(
      ({ name, result, required }) => `${name}: ${result}${required ? '' : ' (not required)'}`,
    ),
    ...submissions.map(({ kind, title }) => `${kind}: ${title}`),
    ...(problem ? [describeProblem(problem)] : []),
  ];
}
