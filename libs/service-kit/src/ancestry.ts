import { type Ancestry, isOpen, type Job, jobs, parentIdsOf } from '@syrus/domain';
import type { Streams } from '@syrus/event-store';

/** From the streams, so that of two Jobs that close a cycle at once, the later sees the earlier. */
export async function ancestryOf(
  streams: Streams,
  job: Pick<Job, 'dependencies' | 'stackedOn'>,
): Promise<Ancestry> {
  const ancestry = new Map<string, Job>();
  const ids = new Set([parentIdsOf(job), job.stackedOn ?? []].flat());
  for (const id of ids) {
    const ancestor = await streams.find(jobs, id);
    if (!ancestor) continue;
    ancestry.set(id, ancestor);
    if (ancestor.stackedOn) ids.add(ancestor.stackedOn);
    if (isOpen(ancestor)) parentIdsOf(ancestor).forEach((parentId) => ids.add(parentId));
  }
  return ancestry;
}
