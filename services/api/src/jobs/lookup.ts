import type { JobSummaryView, ListJobsQuery } from '@syrus/contracts';
import {
  instances,
  type Job,
  type Pool,
  pools,
  Refusal,
  repositories,
  type Repository,
  runsOf,
  type Surroundings,
  theInstance,
} from '@syrus/domain';
import type { ServicePorts } from '@syrus/projections';
import { ancestryOf, liveExecutors } from '@syrus/service-kit';
import { notRegistered } from '../repositories/lookup';
import { stackedOnId } from './dependency-view';
import { jobSummaryView, type JobHistory } from './view';

const defaultPageSize = 100;

function jobNumberOf(name: string): number {
  const digits = /^(?:job-)?(\d{1,15})$/i.exec(name)?.[1];
  if (digits) return Number(digits);
  throw new Refusal('invalid', `${JSON.stringify(name)} does not name a Job. Write it as JOB-1.`);
}

export async function jobNamed({ readModels }: ServicePorts, name: string): Promise<Job> {
  const number = jobNumberOf(name);
  const job = await readModels.jobs.numbered(number);
  if (job) return job;
  throw new Refusal('not_found', `There is no JOB-${number}. See \`syrus job list\`.`);
}

/** The Job is read first, so that its Workflows are never older than it is. */
export async function historyOfJob(ports: ServicePorts, name: string): Promise<JobHistory> {
  const job = await jobNamed(ports, name);
  const [surroundings] = (await surroundingsOf(ports, [job])) as [Surroundings];
  const workflows = await ports.readModels.workflows.ofJob(job.jobId);
  const ancestry = await ancestryOf(ports.streams, {
    ...job,
    stackedOn: stackedOnId({ job, workflows }),
  });
  const isUnclaimed = workflows.flatMap(runsOf).at(-1)?.state === 'queued';
  return {
    ...surroundings,
    workflows,
    ancestry,
    executors: isUnclaimed ? await liveExecutors(ports) : [],
  };
}

/** Newest first. */
export async function listJobs(
  ports: ServicePorts,
  query: ListJobsQuery,
): Promise<JobSummaryView[]> {
  const jobs = await ports.readModels.jobs.list({
    repositoryId: query.repository && (await everNamed(ports, query.repository)).repositoryId,
    open: query.state && query.state === 'open',
    beforeNumber: query.before === undefined ? undefined : jobNumberOf(query.before),
    limit: Number(query.limit ?? defaultPageSize),
  });
  return (await surroundingsOf(ports, jobs)).map(jobSummaryView);
}

/** A removed repository keeps its Jobs. */
export async function everNamed(
  { readModels }: ServicePorts,
  fullName: string,
): Promise<Repository> {
  const repository =
    (await readModels.repositories.named(fullName)) ??
    (await readModels.repositories.everRegistered()).find(
      ({ description }) => description.fullName.toLowerCase() === fullName.toLowerCase(),
    );
  if (!repository) throw notRegistered(fullName);
  return repository;
}

export async function surroundingsOf(ports: ServicePorts, jobs: Job[]): Promise<Surroundings[]> {
  const { streams, readModels, clock } = ports;
  const intents = await readModels.intents.byId(
    jobs.flatMap(({ work }) => work[0]?.intentId ?? []),
  );
  const instance = await streams.find(instances, theInstance);
  const loaded = new Map<string, { repository: Repository; pool: Pool | undefined }>();
  const all: Surroundings[] = [];
  for (const job of jobs) {
    const { repositoryId, work } = job;
    const shared = loaded.get(repositoryId) ?? {
      repository: await streams.load(repositories, repositoryId),
      pool: await streams.find(pools, repositoryId),
    };
    loaded.set(repositoryId, shared);
    const intent = work[0] && intents.get(work[0].intentId);
    all.push({ ...shared, job, intent, instance, now: clock.now() });
  }
  return all;
}
