import { ProblemError, type WorkflowSource } from '@syrus/contracts';
import { type Job, jobName, leftBehind } from '@syrus/domain';
import type { Mirror } from '@syrus/git';
import { ancestryOf } from '@syrus/service-kit';
import type { Host } from '../host';
import type { ActiveRun } from '../run/active-run';
import { earlierWorkflows } from './earlier-workflows';

/** An unmerged Job whose commits are in the history of `head`, and not in today's base. */
export async function formerParentIn(
  host: Host,
  run: ActiveRun,
  mirror: Mirror,
  source: WorkflowSource,
  head: string,
): Promise<Job | undefined> {
  for (const { source: old } of await earlierWorkflows(host, run)) {
    if (!old?.stack) continue;
    const stackedOn = old.stack.parentJobId;
    const ancestry = await ancestryOf(host.ports.streams, { ...run.job, stackedOn });
    const former = leftBehind(stackedOn, source.stack?.parentJobId, ancestry);
    if (!former || !(await mirror.has(old.baseSha))) continue;
    if (await mirror.isAncestor(old.baseSha, source.baseSha)) continue;
    if (await mirror.isAncestor(old.baseSha, head)) return former;
  }
  return undefined;
}

/**
 * Pushed commits are never rewritten. So the branch would either land that Job's work unreviewed
 * or, with a commit that takes it out, revert it.
 */
export function pushedOnFormerParent({ job }: ActiveRun, former: Job): ProblemError {
  const [name, other] = [jobName(job), jobName(former)];
  return new ProblemError({
    code: 'branch_moved',
    message: `${job.branch} holds commits of ${other}, which has not merged and is no longer below it.`,
    fix:
      `Run \`syrus job depend ${name} --add ${other}\` or rebase the branch off them, then retry. ` +
      `Or delete the branch, which closes its pull request, and run \`syrus job reopen ${name}\`.`,
  });
}

export function needsFormerParent({ job }: ActiveRun, former: Job): ProblemError {
  return new ProblemError({
    code: 'branch_moved',
    message: `The earlier work does not apply without ${jobName(former)}, which has not merged and is no longer below it.`,
    fix: `Run \`syrus job retry ${jobName(job)}\` with \`--mode refresh_base\` to have the conflicts resolved, or with \`--mode implementation\`.`,
  });
}
