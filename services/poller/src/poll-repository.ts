import { describeRepository, repositories, settingsOf } from '@syrus/domain';
import { ParentFinder, type ServicePorts } from '@syrus/projections';
import { accessTo } from '@syrus/service-kit';
import { reportBaseUnread, watchBaseBranch } from './base-branch/watch';
import { followDependencies } from './dependencies';
import { followJob, jobsToFollow } from './follow-job';
import { takeInIssue } from './intake';
import { type Poll, pollerCause } from './poll';

/** So many in a row mean an outage. Fewer may be single issues that the forge cannot serve. */
const maxFailuresInARow = 5;

/** Compares all that is open on the forge with the Jobs. There is no cursor to move too far. */
export async function pollRepository(
  ports: ServicePorts,
  repositoryId: string,
  signal: AbortSignal,
): Promise<void> {
  const poll = await look(ports, repositoryId).catch(async (error: unknown) => {
    await reportBaseUnread(ports, repositoryId, error);
    throw error;
  });
  if (!poll) return;
  const followed = await jobsToFollow(poll);
  const dependents = followed.filter(({ dependencies }) => dependencies?.length);
  const tasks = [
    ...followed.map((job) => () => followJob(poll, job)),
    ...[...poll.labelledIssues.values()].map((issue) => () => takeInIssue(poll, issue)),
    ...dependents.map((job) => () => followDependencies(poll, job)),
  ];

  const failures: unknown[] = [];
  let failuresInARow = 0;
  for (const task of tasks) {
    signal.throwIfAborted();
    try {
      await task();
      failuresInARow = 0;
    } catch (error) {
      failures.push(error);
      if (++failuresInARow >= maxFailuresInARow) break;
    }
  }
  // After the Jobs, so that a repair which was seen to merge is in the head that is read.
  signal.throwIfAborted();
  await watchBaseBranch(poll);
  if (failures.length > 0) throw failures[0];
}

async function look(ports: ServicePorts, repositoryId: string): Promise<Poll | undefined> {
  const known = await ports.streams.load(repositories, repositoryId);
  if (known.removed) return undefined;
  const { forge: account } = await accessTo(ports, known);
  const described = await account.repository(known.description.fullName).describe(known.externalId);
  const { state: repository } = await ports.streams.update(
    repositories,
    repositoryId,
    pollerCause(repositoryId),
    (current) => describeRepository(current, described),
  );

  const forge = account.repository(described.fullName);
  const triggerLabel = settingsOf(repository).trigger_label;
  const labelledIssues = byNumber(await forge.labelledIssues(triggerLabel));
  const openPullRequests = byNumber(await forge.openPullRequests());
  const parents = new ParentFinder(ports, repository);
  return { ports, repository, forge, parents, triggerLabel, labelledIssues, openPullRequests };
}

function byNumber<Item extends { number: number }>(items: Item[]): Map<number, Item> {
  return new Map(items.map((item) => [item.number, item]));
}
