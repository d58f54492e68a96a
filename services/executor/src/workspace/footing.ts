import { type Footing, footingOf, type Job, jobs, observePullRequest } from '@syrus/domain';
import { accessTo, ancestryOf, latestPullRequest } from '@syrus/service-kit';
import type { Host } from '../host';
import type { ActiveRun } from '../run/active-run';

/** A parent may have merged or closed since the last poll, so its pull request is read afresh. */
export async function refreshedParent(
  { ports }: Host,
  run: ActiveRun,
  jobId: string,
): Promise<Job> {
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
