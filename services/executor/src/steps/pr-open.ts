import { type JobEvent, ProblemError } from '@syrus/contracts';
import {
  type Cost,
  costOf,
  type Job,
  jobName,
  jobs,
  notePush,
  observePullRequest,
  supersededPullNumbers,
  wantedWork,
} from '@syrus/domain';
import type { PullRequest } from '@syrus/forge';
import { latestPullRequest } from '@syrus/service-kit';
import { submitted } from '../agent/submissions';
import { summaryOf } from '../agent/summary';
import { pullRequestBody, titleOf } from '../forge-text/posts';
import type { StepContext, StepHandler } from '../run/context';
import { pullRequestBase } from '../workspace/footing';

/** Pushes the branch and makes sure of its pull request. Safe to repeat from any point. */
export const prOpen: StepHandler = async (context) => {
  const { run, branch, credentials, host } = context;
  // A push to a pull request that was merged since the last poll would be lost on everyone.
  const known = await latestPullRequest(credentials.forge, run.job);
  const job = await tellJob(context, (current) =>
    known ? observePullRequest(current, known) : [],
  );
  if (!wantedWork(job).some(({ intentId }) => intentId === run.workflow.intentId)) {
    await run.log.note('Nothing is pushed, because the Job was closed.');
    return 'skipped';
  }

  const baseBranch = await pullRequestBase(host, run, branch.source);
  if (known?.state === 'open' && known.baseBranch !== baseBranch) {
    throw wrongBase(job, known, baseBranch);
  }

  const content = { headSha: branch.head, treeSha: branch.tree };
  await run.declare({ kind: 'push', ...content });
  const push = { branch: job.branch, commit: branch.head, expected: branch.source.publishedSha };
  await branch.mirror.push(credentials.remote, push, run.signal);
  const stackedOn = await parentUnder(context, job);
  await tellJob(context, (current) => notePush(current, branch.head, stackedOn));
  await run.log.note(`Pushed ${branch.head} to ${job.branch}.`);

  const summary = await summaryOf(context);
  const testPlan = await submitted(context, 'test_plan');
  const body = pullRequestBody({ job, summary, testPlan, cost: await costOfJob(context) });
  await run.declare({ kind: 'pull_request', ...content });
  const pull = await credentials.forge.ensurePullRequest({
    headBranch: job.branch,
    headSha: branch.head,
    baseBranch,
    title: titleOf(summary),
    body,
    superseded: supersededPullNumbers(job),
  });
  await tellJob(context, (current) => observePullRequest(current, pull));
  await run.log.note(`Pull request: ${pull.url}`);
  host.ports.log.info(
    { correlationId: job.jobId },
    `${jobName(job)} is ready for review: ${pull.url}`,
  );
  return 'succeeded';
};

/** A dependency that was added or dropped does not move a branch that was pushed before. */
async function parentUnder({ branch }: StepContext, job: Job): Promise<string | undefined> {
  const { stack, baseSha, publishedSha } = branch.source;
  if (stack && (await branch.mirror.isAncestor(baseSha, branch.head))) return stack.parentJobId;
  const wasKept = publishedSha && (await branch.mirror.isAncestor(publishedSha, branch.head));
  return wasKept ? job.stackedOn : undefined;
}

/** Its diff would not be the change that was graded, and its merge would go to the wrong place. */
function wrongBase(job: Job, pull: PullRequest, baseBranch: string): ProblemError {
  return new ProblemError({
    code: 'push_refused',
    message: `Pull request #${pull.number} is for ${pull.baseBranch}, but this work is for ${baseBranch}, so nothing was pushed.`,
    fix: `Change its base to ${baseBranch} at ${pull.url}, then run \`syrus job retry ${jobName(job)}\`.`,
  });
}

async function tellJob(
  { host, run }: StepContext,
  command: (job: Job) => JobEvent[],
): Promise<Job> {
  return (await host.ports.streams.update(jobs, run.job.jobId, run.cause, command)).state;
}

async function costOfJob({ host, run }: StepContext): Promise<Cost> {
  // The read models had the earlier Workflows when this one was claimed, but may lag on this one.
  const projected = await host.ports.readModels.workflows.ofJob(run.job.jobId);
  const earlier = projected.filter(({ workflowId }) => workflowId !== run.workflow.workflowId);
  return costOf([...earlier, run.workflow]);
}
