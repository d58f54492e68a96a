import {
  type Intent,
  intents,
  type Job,
  jobs,
  type Pool,
  pools,
  repositories,
  type Repository,
  type Situation,
  type Workflow,
  workflows,
} from '@syrus/domain';
import type { Ports } from '@syrus/service-kit';
import { In, type SelectQueryBuilder } from 'typeorm';
import type { Reader } from '../database/connection';
import { IntentRow } from '../intents/intents';
import { PoolRow } from '../intents/pools';
import { JobRow } from '../jobs/jobs';
import { inSlices, stateOf, type StateRow } from '../projection';
import { RepositoryRow } from '../repositories/repositories';
import { WorkflowRow } from '../workflows/workflows';

export interface WorkId {
  jobId: string;
  intentId: string;
}

/** Of one kind of drift. The rest have their turn once these are repaired. */
const maxNominees = 200;

/** From the streams, which alone can authorise a repair. */
export async function loadSituation(
  { streams }: Pick<Ports, 'streams'>,
  { jobId, intentId }: WorkId,
): Promise<Situation> {
  const job = await streams.load(jobs, jobId);
  const repository = await streams.load(repositories, job.repositoryId);
  // The pool first: judged against an older Intent, a fresh grant would look stale.
  const pool = await streams.find(pools, job.repositoryId);
  const intent = await streams.find(intents, intentId);
  const workflowId = intent?.unit?.workflowId;
  const workflow = workflowId ? await streams.find(workflows, workflowId) : undefined;
  return { intentId, job, repository, pool, intent, workflow };
}

/** The same from the read models, in bulk. No query returns work that merely waits its turn. */
export class SituationQueries {
  constructor(private readonly reader: Reader) {}

  /** The first work of Jobs for which no Intent is recorded, or whose Intent has ended. */
  async withoutLiveIntent(): Promise<Situation[]> {
    const found = await this.jobsWhere((query) =>
      query
        .leftJoin(IntentRow, 'intent', 'intent.id = job.intentId')
        .where('job.intentId IS NOT NULL')
        .andWhere("(intent.id IS NULL OR intent.unitState = 'ended')"),
    );
    return this.of(
      found.flatMap(({ jobId, work }) =>
        work.slice(0, 1).map(({ intentId }) => ({ jobId, intentId })),
      ),
    );
  }

  /** Work that Jobs have withdrawn, and have not heard the end of. */
  async withdrawn(): Promise<Situation[]> {
    const found = await this.jobsWhere((query) => query.where({ withdrawing: true }));
    return this.of(
      found.flatMap(({ jobId, work }) =>
        work.filter(({ withdrawn }) => withdrawn).map(({ intentId }) => ({ jobId, intentId })),
      ),
    );
  }

  /** Those that hold a grant or count as running. */
  async admitted(): Promise<Situation[]> {
    const inUse = await this.reader.read((manager) => manager.findBy(PoolRow, { inUse: true }));
    const running = await this.reader.read((manager) =>
      manager.find(IntentRow, { select: { id: true }, where: { unitState: 'running' } }),
    );
    const granted = inUse.flatMap((row) => stateOf<Pool>(row).grants);
    return this.ofIntents([
      ...granted.map(({ intentId }) => intentId),
      ...running.map(({ id }) => id),
    ]);
  }

  async ofIntents(intentIds: string[]): Promise<Situation[]> {
    const found = [...(await this.states<Intent>(IntentRow, intentIds)).values()];
    return this.of(found.map(({ intentId, order }) => ({ intentId, jobId: order.subject.id })));
  }

  async of(wanted: WorkId[]): Promise<Situation[]> {
    const ids = (key: keyof WorkId): string[] => wanted.map((work) => work[key]);
    const jobsById = await this.states<Job>(JobRow, ids('jobId'));
    const intentsById = await this.states<Intent>(IntentRow, ids('intentId'));
    const repositoryIds = [...jobsById.values()].map(({ repositoryId }) => repositoryId);
    const workflowIds = [...intentsById.values()].flatMap(({ unit }) => unit?.workflowId ?? []);
    const repositoriesById = await this.states<Repository>(RepositoryRow, repositoryIds);
    const poolsById = await this.states<Pool>(PoolRow, repositoryIds);
    const workflowsById = await this.states<Workflow>(WorkflowRow, workflowIds);
    return wanted.flatMap(({ jobId, intentId }) => {
      const job = jobsById.get(jobId);
      const repository = job && repositoriesById.get(job.repositoryId);
      if (!repository) return [];
      const intent = intentsById.get(intentId);
      const workflow = workflowsById.get(intent?.unit?.workflowId ?? '');
      return { intentId, job, repository, pool: poolsById.get(job.repositoryId), intent, workflow };
    });
  }

  private async jobsWhere(
    narrow: (query: SelectQueryBuilder<JobRow>) => SelectQueryBuilder<JobRow>,
  ): Promise<Job[]> {
    const rows = await this.reader.read((manager) =>
      narrow(manager.createQueryBuilder(JobRow, 'job'))
        .orderBy('job.ordinal')
        .limit(maxNominees)
        .getMany(),
    );
    return rows.map(stateOf<Job>);
  }

  private async states<State>(
    table: new () => StateRow,
    ids: string[],
  ): Promise<Map<string, State>> {
    const states = new Map<string, State>();
    for (const slice of inSlices([...new Set(ids)])) {
      const rows = await this.reader.read((manager) => manager.findBy(table, { id: In(slice) }));
      for (const row of rows) states.set(row.id, stateOf<State>(row));
    }
    return states;
  }
}
