import { costOf, jobName, jobs, latestRun, type Step } from '@syrus/domain';
import type { StepContext } from '../run/context';

/** What `read_live_state` tells an agent. */
export async function liveState(
  { host, run, branch }: StepContext,
  detail: 'compact' | 'full',
): Promise<object> {
  const { streams, readModels } = host.ports;
  const { workflow, repository } = run;
  const job = await streams.load(jobs, run.job.jobId);
  const cost = costOf([workflow]);
  return {
    job: {
      id: jobName(job),
      title: job.request.title,
      repository: repository.description.fullName,
      state: job.closureReason ? 'closed' : 'open',
      branch: job.branch,
      issueNumber: job.issue?.number ?? null,
      pullRequest: job.pullRequest ?? null,
    },
    workflow: {
      trigger: workflow.order.trigger,
      state: workflow.state,
      ...branch.source,
      costUsd: cost.isComplete ? cost.knownUsd : null,
      steps: workflow.steps.map((step) => describeStep(step, detail)),
    },
    run: { id: run.id, step: run.step.kind, attempt: run.step.runs.length },
    queue: {
      waitingWorkflows: await readModels.intents.count('waiting'),
      queuedRuns: await readModels.runs.count('queued'),
      runningRuns: await readModels.runs.count('running'),
    },
  };
}

function describeStep(step: Step, detail: 'compact' | 'full'): object {
  const compact = { kind: step.kind, state: latestRun(step).state };
  if (detail === 'compact') return compact;
  const runs = step.runs.map(({ id, state, problem, graders, submissions, report }) => ({
    id,
    state,
    problem: problem && { code: problem.code, message: problem.message },
    headSha: report.headSha,
    graders: graders.map(({ name, required, result }) => ({ name, required, result })),
    submissions: submissions.map(({ kind, title }) => ({ kind, title })),
  }));
  return { ...compact, runs };
}
