import type { Cause, LandingQueueOpened } from '@syrus/contracts';
import {
  baseBranches,
  type Candidate,
  entryOf,
  landingCandidates,
  type LandingQueue,
  landingQueueId,
  landingQueues,
  repositories,
  setEntries,
} from '@syrus/domain';
import type { ServicePorts } from '@syrus/projections';
import { landerCause } from '../causes';
import { earliest } from '../lanes';
import { resumeReviewedTrains } from '../trains';
import { loadField } from './field';
import { Holds, type Look } from './holds';
import { mirrorQueues } from './mirror';
import { wakeWaitingAttempts } from './wake';

/** The rest wait for the next pass, so that a backlog delays no withdrawal. */
const looksPerPass = 8;
const retryMs = 2000;

interface Line {
  place: LandingQueueOpened;
  /** As it was when its entries were judged. */
  queue: LandingQueue | undefined;
  candidates: Candidate[];
}

interface Applied {
  looks: Look[];
  hasChanged: boolean;
}

/**
 * Brings a repository's queues into line with its Jobs and the forge, and the Jobs with the queues.
 * Resolves to when a pull request is next to be read.
 */
export async function reviewMembers(
  ports: ServicePorts,
  repositoryId: string,
): Promise<Date | undefined> {
  const { streams, readModels, clock } = ports;
  const cause = landerCause(streams, repositoryId);
  await readModels.catchUp();
  const repository = await streams.load(repositories, repositoryId);
  const lines = new Map<string, Line>();
  // The queues first: `setEntries` leaves alone what has changed since, and the Jobs are newer.
  for (const place of await readModels.landingQueues.ofRepository(repositoryId)) {
    const queueId = landingQueueId(place);
    lines.set(queueId, {
      place,
      queue: await streams.find(landingQueues, queueId),
      candidates: [],
    });
  }
  const field = await loadField(ports, repository);
  for (const candidate of landingCandidates(field)) {
    const { place } = candidate;
    const line = lines.get(landingQueueId(place)) ?? { place, queue: undefined, candidates: [] };
    lines.set(landingQueueId(place), line);
    line.candidates.push(candidate);
  }
  if (lines.size === 0 && field.jobs.length === 0) return undefined;

  const holds = new Holds(ports, repository, await streams.find(baseBranches, repositoryId));
  const apply = (): Promise<Applied[]> =>
    Promise.all([...lines.values()].map((line) => setLine(ports, line, holds, cause)));
  const applied = await apply();
  const looks = applied.flatMap((each) => each.looks);
  const due = looks.filter(({ dueAt }) => dueAt <= clock.now()).slice(0, looksPerPass);
  const taken = await Promise.all(due.map((look) => look.take()));
  // Reads take time, so their verdicts are applied by a new pass, beside the Jobs as they are then.
  if (taken.includes(true) || applied.some(({ hasChanged }) => hasChanged)) return clock.now();
  if (due.length > 0) await apply();

  const queues = await mirrorQueues(ports, field, [...lines.keys()]);
  const retryAt = new Date(clock.now().getTime() + retryMs);
  const wakeAt = await wakeWaitingAttempts(ports, repository, queues, retryAt);
  const resumeAt = await resumeReviewedTrains(ports, repository, queues, retryAt);
  const readAts = due.length > 0 ? [retryAt] : looks.map(({ dueAt }) => dueAt);
  return earliest([wakeAt, resumeAt, ...readAts]);
}

async function setLine(
  { streams }: ServicePorts,
  line: Line,
  holds: Holds,
  cause: Cause,
): Promise<Applied> {
  const { place, queue: seen, candidates } = line;
  const judged = [];
  for (const candidate of candidates) {
    const known = seen && entryOf(seen, candidate.entry.entryId);
    const { hold, looks } = await holds.of(candidate, known);
    judged.push({ entry: { ...candidate.entry, hold }, looks });
  }
  const wanted = judged.map(({ entry }) => entry);
  if (wanted.length === 0 && !seen?.entries.length) return { looks: [], hasChanged: false };
  const { events } = await streams.execute(landingQueues, landingQueueId(place), cause, (queue) =>
    setEntries(queue, place, wanted, seen),
  );
  return { looks: judged.flatMap(({ looks }) => looks), hasChanged: events.length > 0 };
}
