import type { IssueActivation } from '@syrus/contracts';
import {
  activateIssue,
  activateWithDependencies,
  isNewActivation,
  issueJobId,
  type Job,
  jobName,
  jobs,
  observeIssue,
  readmitIssue,
  Refusal,
  settingsOf,
} from '@syrus/domain';
import type { Issue } from '@syrus/forge';
import { openNumberedJob } from '@syrus/service-kit';
import { isAuthorised, latestLabelling, requestOf } from './activation';
import { dependenciesOf, tellOfRefusal } from './dependencies';
import { statusOf } from './labels';
import { type Poll, pollerCause, reportToJob } from './poll';

/** Opens or reactivates the Job of a labelled issue. */
export async function takeInIssue(poll: Poll, issue: Issue): Promise<void> {
  const { keys, settings, streams } = poll.ports;
  if (!statusOf(issue, poll.triggerLabel).labelled) return;

  const jobId = issueJobId(poll.repository.repositoryId, issue.number);
  const memoKey = `issue-seen:${jobId}`;
  const version = `${issue.updatedAt} ${poll.triggerLabel}`;
  const memo = await keys.get(memoKey);
  if (memo === `twice ${version}`) return;

  const job = await streams.find(jobs, jobId);
  if (hasForeignPullRequest(poll, issue, job)) return;
  const labelling = await latestLabelling(poll, issue);
  if (!labelling) return;

  const { activation } = labelling;
  if (!job || isNewActivation(job, activation)) {
    if (await isAuthorised(poll, labelling)) await activate(poll, issue, activation, job);
    else if (!memo?.endsWith(version)) warnOfLabeller(poll, issue, activation);
  } else if (job.issue?.activation.id === activation.id && !job.issue.status.labelled) {
    const status = statusOf(await poll.forge.issue(issue.number), poll.triggerLabel);
    await reportToJob(poll, jobId, (current) => readmitIssue(current, status));
  }
  // Update times count whole seconds, so one look may precede a change that has the same time.
  await keys.set(
    memoKey,
    memo === version ? `twice ${version}` : version,
    settings.rescanIntervalMs,
  );
}

function hasForeignPullRequest(poll: Poll, issue: Issue, job: Job | undefined): boolean {
  return [...poll.openPullRequests.values()].some(
    (pull) =>
      pull.closesIssues.includes(issue.number) &&
      (pull.fromFork || pull.headBranch !== job?.branch),
  );
}

function warnOfLabeller(poll: Poll, issue: Issue, { labelledBy }: IssueActivation): void {
  poll.ports.log.warn(
    `${issue.url} starts nothing, because ${labelledBy} labelled it and has no triage or write ` +
      'permission. Remove the label and apply it yourself.',
  );
}

async function activate(
  poll: Poll,
  listed: Issue,
  activation: IssueActivation,
  job: Job | undefined,
): Promise<void> {
  const { ports, repository } = poll;
  // Read after its events, so that the text cannot be older than the labelling.
  const issue = await poll.forge.issue(listed.number);
  const status = statusOf(issue, poll.triggerLabel);
  if (!issue || !status.open || !status.labelled) return;
  const request = await requestOf(poll, issue, activation);
  // A reopening lets no new text in, and so leaves the dependencies as an operator has set them.
  const isSameLabelling =
    job?.issue?.activation.labelledAt === activation.labelledAt &&
    job.request.bodyBlob === request.bodyBlob;
  const keepsDependencies = isSameLabelling || job?.closureReason === 'pr_merged';
  const dependencies = keepsDependencies ? undefined : await dependenciesOf(poll, issue, request);
  if (dependencies instanceof Refusal) return tellOfRefusal(poll, issue, activation, dependencies);

  if (job) {
    await reportToJob(poll, job.jobId, (current) => observeIssue(current, status));
    await reportToJob(poll, job.jobId, (current) =>
      dependencies
        ? activateWithDependencies(current, { activation, request }, dependencies)
        : activateIssue(current, { activation, request }),
    );
    return;
  }
  const { repositoryId, forge } = repository;
  const jobId = issueJobId(repositoryId, issue.number);
  const labeller = await ports.readModels.users.withForgeLogin(forge.apiUrl, activation.labelledBy);
  const { state, events } = await openNumberedJob(ports.streams, pollerCause(jobId), {
    jobId,
    repositoryId,
    ownerId: labeller?.id ?? settingsOf(repository).default_owner,
    request,
    dependencies,
    issue: { number: issue.number, url: issue.url, author: issue.author.login, status, activation },
  });
  if (events.length === 0) return;
  ports.log.info({ correlationId: jobId }, `${jobName(state)} opened for ${issue.url}`);
}
