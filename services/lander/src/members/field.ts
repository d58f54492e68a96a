import {
  type Epic,
  epics,
  type Field,
  isKnownToLander,
  isOpen,
  type Job,
  jobs,
  type Repository,
  settingsOf,
} from '@syrus/domain';
import type { ServicePorts } from '@syrus/projections';
import { ancestryOf } from '@syrus/service-kit';

/**
 * The read models, which must have caught up, nominate the Jobs, and their streams say how they
 * stand. Whatever changes a Job after that is an event, and so causes another pass.
 */
export async function loadField(
  { streams, readModels }: ServicePorts,
  repository: Repository,
): Promise<Field> {
  const { auto_merge: isOn } = settingsOf(repository);
  const landable = await readModels.jobs.landable(repository.repositoryId);
  const nominees = landable.filter((job) => isOn || isKnownToLander(job));
  const epicIds = [...new Set(nominees.flatMap(({ epic }) => epic?.epicId ?? []))];
  const children = await readModels.jobs.inEpics(epicIds);

  const found: Job[] = [];
  const ancestry = new Map<string, Job>();
  for (const jobId of new Set([...nominees, ...children].map((job) => job.jobId))) {
    const job = await streams.load(jobs, jobId);
    // It has just joined an Epic that this pass has not read, and would take for undeclared.
    if (job.epic && !epicIds.includes(job.epic.epicId)) continue;
    found.push(job);
    if (!isOpen(job)) continue;
    for (const [id, ancestor] of await ancestryOf(streams, job)) ancestry.set(id, ancestor);
  }
  const declared: Epic[] = [];
  for (const epicId of epicIds) {
    const epic = await streams.find(epics, epicId);
    if (epic) declared.push(epic);
  }
  return { repository, jobs: found, epics: declared, ancestry };
}
