import { hasOpenPullRequest, isOpen, type Job, jobs, prunableSince } from '@syrus/domain';
import { Column, Entity, type FindOptionsWhere, In, Index, LessThan } from 'typeorm';
import type { Reader } from '../database/connection';
import { DependencyRow, dependencyRowsOf } from '../dependencies/links';
import { inSlices, type Projection, stateOf, StateRow, Text } from '../projection';

@Entity('read_jobs')
@Index('read_jobs_by_number', ['number'])
@Index('read_jobs_by_branch', ['repositoryId', 'branch'])
@Index('read_jobs_watched', ['repositoryId', 'watched'])
@Index('read_jobs_by_intent', ['intentId'])
@Index('read_jobs_prunable', ['prunableSince'])
@Index('read_jobs_withdrawing', ['withdrawing'])
export class JobRow extends StateRow {
  /** Wide enough for any number that a person may ask for. */
  @Column('bigint') number!: number;
  @Text() repositoryId!: string;
  @Text() branch!: string;
  @Column('boolean') open!: boolean;
  /** Something on the forge may change without appearing in a list of open things. */
  @Column('boolean') watched!: boolean;
  /** Of its first pending work. */
  @Text({ nullable: true }) intentId!: string | null;
  @Column('boolean') withdrawing!: boolean;
  @Text({ nullable: true }) prunableSince!: string | null;
  @Column('boolean') paused!: boolean;
}

export const jobProjection: Projection<Job, JobRow> = {
  decider: jobs,
  table: JobRow,
  derived: [{ table: DependencyRow, rowsOf: dependencyRowsOf }],
  columnsOf: (job) => ({
    number: job.number,
    repositoryId: job.repositoryId,
    branch: job.branch,
    intentId: job.work[0]?.intentId ?? null,
    prunableSince: prunableSince(job) ?? null,
    withdrawing: job.work.some(({ withdrawn }) => withdrawn),
    open: isOpen(job),
    paused: job.pause !== undefined,
    watched:
      isOpen(job) ||
      hasOpenPullRequest(job) ||
      Boolean(job.issue?.status.open && job.issue.status.labelled),
  }),
};

export interface JobFilter {
  repositoryId?: string;
  open?: boolean;
  beforeNumber?: number;
  limit?: number;
}

export class JobQueries {
  constructor(private readonly reader: Reader) {}

  /** Newest first. */
  list({ repositoryId, open, beforeNumber, limit }: JobFilter): Promise<Job[]> {
    const where = {
      ...(repositoryId !== undefined && { repositoryId }),
      ...(open !== undefined && { open }),
      ...(beforeNumber !== undefined && { number: LessThan(beforeNumber) }),
    };
    return this.find(where, limit);
  }

  async numbered(number: number): Promise<Job | undefined> {
    return (await this.find({ number }))[0];
  }

  watched(repositoryId: string): Promise<Job[]> {
    return this.find({ repositoryId, watched: true });
  }

  paused(): Promise<Job[]> {
    return this.find({ open: true, paused: true });
  }

  async onBranches(repositoryId: string, branches: string[]): Promise<Job[]> {
    const slices = inSlices(branches).map((slice) =>
      this.find({ repositoryId, branch: In(slice) }),
    );
    return (await Promise.all(slices)).flat();
  }

  countOpen(): Promise<number> {
    return this.reader.read((manager) => manager.countBy(JobRow, { open: true }));
  }

  private async find(where: FindOptionsWhere<JobRow>, take?: number): Promise<Job[]> {
    const rows = await this.reader.read((manager) =>
      manager.find(JobRow, { where, order: { number: 'DESC' }, take }),
    );
    return rows.map(stateOf<Job>);
  }
}
