import { ProblemError } from '@syrus/contracts';
import { latestRun } from '@syrus/domain';
import type { Grader } from '@syrus/repo-config';
import { blobText } from '@syrus/storage';
import { authorisedComments } from '../agent/authorised-comments';
import { callAgent } from '../agent/call-agent';
import {
  type FailedGrader,
  type ImplementFacts,
  implementPrompt,
  type Request,
} from '../prompts/implement';
import type { StepContext, StepHandler } from '../run/context';
import { gatesOf } from '../workspace/repo-config';
import { reviewGraders } from './grade';

/** With 64 KiB from each, more would crowd the agent's context. The next round shows the rest. */
const maxFailuresShown = 3;

export const implement: StepHandler = async (context) => {
  const { run, branch } = context;
  const [request, { config }] = await Promise.all([requestOf(context), gatesOf(context)]);
  const graders = reviewGraders(context, config);
  const prompt = implementPrompt({
    repository: run.repository.description.fullName,
    baseBranch: branch.source.baseBranch,
    request,
    graders,
    hasEarlierWork: (await branch.changedFiles()).length > 0,
    lastFailure: await lastFailureOf(context),
    failedGraders: await failedGradersOf(context, graders),
  });
  const leftOut = await callAgent(context, prompt);
  if ((await branch.changedFiles()).length > 0) return 'succeeded';
  if (leftOut.length > 0) {
    throw new ProblemError({
      code: 'change_left_out',
      message: `The agent changed only what Syrus cannot commit, such as ${leftOut[0]}.`,
      fix: 'For output of `prepare`, label the issue syrus-skip-prepare and retry. For a submodule, use its own repository.',
    });
  }
  throw new ProblemError({ code: 'no_changes', message: 'The agent made no change.' });
};

async function requestOf(context: StepContext): Promise<Request> {
  const { request, issue } = context.run.job;
  return {
    title: request.title,
    body: await blobText(context.host.ports.blobs, request.bodyBlob),
    issueNumber: issue?.number,
    ...(issue ? await authorisedComments(context, issue) : { comments: [], withheldCount: 0 }),
  };
}

/** Only a failure of the change itself is the agent's business. */
async function lastFailureOf({ run, host }: StepContext): Promise<ImplementFacts['lastFailure']> {
  const problem = run.job.lastAttempt?.problem;
  const isOfChange = problem?.code === 'grader_failed' || problem?.code === 'secret_in_change';
  const isOfDiscardedWork = run.workflow.order.retry?.mode === 'implementation';
  if (!isOfChange || isOfDiscardedWork || run.step.repairsStepId) return undefined;
  const { message, evidenceBlob } = problem;
  return { message, evidence: evidenceBlob && (await blobText(host.ports.blobs, evidenceBlob)) };
}

function failedGradersOf({ run, host }: StepContext, graders: Grader[]): Promise<FailedGrader[]> {
  const repaired = run.workflow.steps.find(({ id }) => id === run.step.repairsStepId);
  const failures = (repaired ? latestRun(repaired).graders : [])
    .filter(({ required, result }) => required && result === 'failed')
    .slice(0, maxFailuresShown)
    .flatMap(({ name, excerptBlob }) => {
      const description = graders.find((grader) => grader.name === name)?.description;
      return excerptBlob ? [{ name, description, excerptBlob }] : [];
    });
  return Promise.all(
    failures.map(async ({ excerptBlob, ...grader }) => ({
      ...grader,
      excerpt: await blobText(host.ports.blobs, excerptBlob),
    })),
  );
}
