import type { JobEvent, JobLandingChanged } from '@syrus/contracts';
import {
  epicHolds,
  type Field,
  followEpicHold,
  followQueue,
  type Job,
  jobs,
  landedBy,
  type LandingQueue,
  landingQueueId,
  landingQueues,
  releaseFromLanding,
  stopHold,
} from '@syrus/domain';
import { nameOfEntry, type Ports } from '@syrus/service-kit';
import { landerCause } from '../causes';

/** Tells each Job how it stands. Resolves to the queues, which are read after the Jobs were. */
export async function mirrorQueues(
  ports: Ports,
  field: Field,
  queueIds: string[],
): Promise<LandingQueue[]> {
  const { streams } = ports;
  const queues: LandingQueue[] = [];
  for (const queueId of queueIds) {
    const queue = await streams.find(landingQueues, queueId);
    if (queue) queues.push(queue);
  }
  const standings = new Map<string, JobLandingChanged>();
  const attemptIds = new Set<string | undefined>();
  for (const queue of queues) {
    for (const entry of queue.entries) {
      const { entryId, attempt, stop, setback } = entry;
      const stopped = stop && stopHold(stop, await nameOfEntry(ports, entry));
      const halt = stopped ?? setback;
      const hold = halt && !halt.until ? { ...halt, needsPerson: true } : (halt ?? entry.hold);
      const standing = { queueId: landingQueueId(queue), entryId, attemptId: attempt?.attemptId };
      for (const { jobId } of entry.members) standings.set(jobId, { ...standing, hold });
      attemptIds.add(attempt?.attemptId);
    }
  }

  const holdsByEpics = epicHolds(field);
  for (const member of field.jobs) {
    const { jobId, merging, closureReason } = member;
    if (closureReason || queues.some((queue) => landedBy(queue, jobId))) continue;
    // A superseded Run can commit a Job after its attempt was settled.
    const isOver = merging && !attemptIds.has(merging.attemptId);
    const decide = (job: Job): JobEvent[] => [
      ...(isOver ? releaseFromLanding(job, merging.attemptId) : []),
      ...followQueue(job, standings.get(jobId)),
      ...followEpicHold(job, holdsByEpics.get(jobId)),
    ];
    if (decide(member).length === 0) continue;
    await streams.update(jobs, jobId, landerCause(streams, jobId), decide);
  }
  return queues;
}
