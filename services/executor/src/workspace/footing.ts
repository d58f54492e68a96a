import type { WorkflowSource } from '@syrus/contracts';
import { type Footing, footingOf, type Job, jobs, observePullRequest } from '@syrus/domain';
import { accessTo, ancestryOf, latestPullRequest } from '@syrus/service-kit';
import type { Host } from '../host';
import type { ActiveRun } from '../run/active-run';

/** A parent may have merged or closed since the last poll, so its pull request is read afresh. */
async function refreshedParent({ ports }: Host, run: ActiveRun, jobId: string): Promise<Job> {
  const { forge } = await accessTo(ports, run.repository);
  const pull = await latestPullRequest(
    forge.repository(run.repository.description.fullName),
    await ports.streams.load(jobs, jobId),
  );
  const cause = { ...run.cause, correlationId: jobId };
  const { state } = await ports.streams.update(jobs, jobId, cause, (parent) =>
    pull ? observePullRequest(parent, pull) : [],
  );
  return state;
}

export async function currentFooting(host: Host, run: ActiveRun): Promise<Footing> {
  const { streams } = host.ports;
  const refreshed = new Set<string>();
  for (;;) {
    const footing = footingOf(run.job, await ancestryOf(streams, run.job));
    if (!footing.parent || refreshed.has(footing.parent.jobId)) return footing;
    refreshed.add((await refreshedParent(host, run, footing.parent.jobId)).jobId);
  }
}

/** The pinned base, unless that has merged since: what is then merged into it never lands. */
export async function pullRequestBase(
  host: Host,
  run: ActiveRun,
  source: WorkflowSource,
): Promise<string> {
  const { stack, baseBranch } = source;
  const merged = new Set<string>();
  let target = stack?.defaultBranch ?? baseBranch;
  for (let id = stack?.parentJobId; id && !merged.has(id);) {
    const below = await refreshedParent(host, run, id);
    if (below.closureReason === 'pr_merged') merged.add(id);
    else target = below.branch;
    id = merged.has(id) ? below.stackedOn : undefined;
  }
  if (target === baseBranch) return target;
  await run.warn(
    `${baseBranch} merged meanwhile, so the pull request is for ${target}. ` +
      'After a squash or rebase, it also shows the commits of that branch.',
  );
  return target;
}
