import type { JobView } from '@syrus/contracts';
import { issueName, jobName, standingsOf } from '@syrus/domain';
import type { JobHistory } from './view';

export function dependencyViews({
  job,
  ancestry,
  workflows,
}: JobHistory): Pick<JobView, 'dependencies' | 'stackedOn'> {
  const parent = ancestry.get(stackedOnId({ job, workflows }) ?? '');
  return {
    dependencies: standingsOf(job, ancestry).map(({ dependency: { issue }, parent, state }) => ({
      job: parent ? jobName(parent) : null,
      issue: issue ? issueName(issue) : null,
      state,
    })),
    stackedOn:
      parent && parent.closureReason !== 'pr_merged'
        ? { job: jobName(parent), branch: parent.branch }
        : null,
  };
}

/** What the pushed branch is built on, or until there is one, the latest Workflow. */
export function stackedOnId({
  job,
  workflows,
}: Pick<JobHistory, 'job' | 'workflows'>): string | undefined {
  if (job.pushedSha) return job.stackedOn;
  return workflows.findLast(({ source }) => source)?.source?.stack?.parentJobId;
}
