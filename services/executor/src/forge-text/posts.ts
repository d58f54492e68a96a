import { type Cost, describeKnown, type Job, jobName, marker, shorten } from '@syrus/domain';
import type { Submitted } from '../agent/submissions';
import { inertMarkdown, inertPlainText } from './inert';

const maxBodyLength = 65_536;
const maxTestPlanLength = 16_000;
const maxTitleLength = 120;
const maxCommitBodyLength = 8000;

type Summary = Submitted['summary'];

export interface PullRequestFacts {
  job: Pick<Job, 'jobId' | 'number'> & { issue?: { number: number } };
  summary: Summary;
  testPlan?: Submitted['test_plan'];
  cost: Cost;
}

export function titleOf({ pr_title }: Summary): string {
  const line = pr_title.replace(/[\s\p{Cc}]+/gu, ' ').trim() || 'Untitled change';
  return shorten(inertPlainText(line), maxTitleLength);
}

export function commitMessage(summary: Summary): string {
  const body = inertPlainText(shorten(summary.summary.trim(), maxCommitBodyLength));
  return `${titleOf(summary)}\n\n${body}`.trim();
}

/** Only the agent's description gives way to the forge's limit. */
export function pullRequestBody({ job, summary, testPlan, cost }: PullRequestFacts): string {
  const opening = [marker('pull-request', job.jobId), job.issue && `Closes #${job.issue.number}`];
  const ending = [
    '## Test Plan',
    `\`\`\`sh\nsyrus checkout ${jobName(job)}\n\`\`\``,
    testPlan && inertMarkdown(describeTestPlan(testPlan), maxTestPlanLength),
    '---',
    `Opened by Syrus for ${jobName(job)}. Agent cost: ${describeKnown(cost.knownUsd, cost.isComplete, 'usd')}.`,
  ];
  const join = (description: string): string =>
    [...opening, description, ...ending].filter(Boolean).join('\n\n');
  return join(inertMarkdown(summary.pr_body.trim(), maxBodyLength - join(' ').length));
}

export function noChangesComment(job: Job, explanation: string | undefined): string {
  const roomForOurText = 1000;
  return [
    `Syrus made no change for this issue (${jobName(job)}).`,
    inertMarkdown(explanation || 'The agent gave no reason.', maxBodyLength - roomForOurText),
    'To try again, add what is missing, then remove the label and apply it anew.',
  ].join('\n\n');
}

function describeTestPlan({ steps, notes = '' }: Submitted['test_plan']): string {
  const items = steps.map((step) => `- [ ] ${step.replace(/\r\n?|\n/g, '\n  ')}`);
  return `${items.join('\n')}\n\n${notes}`.trim();
}
