import {
  hasOpenPullRequest,
  isApproved,
  isKnownToLander,
  isOpen,
  type Job,
  jobs,
  mayReopenUpstream,
  owesAnswers,
  erasableSince,
  jobAsHolder,
  prunableSince,
} from '@syrus/domain';
import { Column, Entity, type FindOptionsWhere, In, Index } from 'typeorm';
import type { Reader } from '../database/connection';
import { DependencyRow, dependencyRowsOf } from '../dependencies/links';
import { LandedCommitRow, landedCommitRowsOf } from '../landing/commits';
import { inSlices, type Projection, stateOf, StateRow, Text } from '../projection';
import { FeedbackProposalRow, feedbackProposalRowsOf } from '../proposals/proposals';
import { LeadTimeRow, leadTimeRowsOf } from '../statistics/rows';
import { TimelineRow, timelineRowsOf } from '../timeline/timeline';
import { type JobFilter, JobListingRow, listingRowsOf, matching } from './listings';

@Entity('read_jobs')
@Index('read_jobs_by_number', ['number'])
@Index('read_jobs_by_branch', ['repositoryId', 'branch'])
@Index('read_jobs_watched', ['repositoryId', 'watched'])
@Index('read_jobs_landable', ['landable', 'repositoryId'])
@Index('read_jobs_by_intent', ['intentId'])
@Index('read_jobs_by_epic', ['epicId'])
@Index('read_jobs_erasable', ['erasableSince'])
@Index('read_jobs_prunable', ['prunableSince'])
@Index('read_jobs_withdrawing', ['withdrawing'])
export class JobRow extends StateRow {
  /** Wide enough for any number that a person may ask for. */
  @Column('bigint') number!: number;
  @Text() repositoryId!: string;
  @Text() branch!: string;
  @Text({ nullable: true }) epicId!: string | null;
  @Column('boolean') open!: boolean;
  /** Something on the forge may change without appearing in a list of open things. */
  @Column('boolean') watched!: boolean;
  /** Of its first pending work. */
  @Text({ nullable: true }) intentId!: string | null;
  @Column('boolean') withdrawing!: boolean;
  @Text({ nullable: true }) prunableSince!: string | null;
  @Text({ nullable: true }) erasableSince!: string | null;
  @Column('boolean') paused!: boolean;
  /** It is approved, or takes itself to be in a landing queue. */
  @Column('boolean') landable!: boolean;
}

export const jobProjection: Projection<Job, JobRow> = {
  decider: jobs,
  table: JobRow,
  derived: [
    { table: DependencyRow, rowsOf: dependencyRowsOf },
    { table: FeedbackProposalRow, rowsOf: feedbackProposalRowsOf },
    { table: JobListingRow, rowsOf: listingRowsOf },
    { table: LandedCommitRow, rowsOf: landedCommitRowsOf },
    { table: LeadTimeRow, rowsOf: leadTimeRowsOf },
  ],
  journal: { table: TimelineRow, rowsOf: timelineRowsOf },
  columnsOf: (job) => ({
    number: job.number,
    repositoryId: job.repositoryId,
    branch: job.branch,
    epicId: job.epic?.epicId ?? null,
    intentId: job.work[0]?.intentId ?? null,
    prunableSince: prunableSince(job) ?? null,
    erasableSince: erasableSince(jobAsHolder(job)) ?? null,
    withdrawing: job.work.some(({ withdrawn }) => withdrawn),
    open: isOpen(job),
    paused: job.pause !== undefined,
    landable: isOpen(job) && (isApproved(job) || isKnownToLander(job)),
    watched:
      isOpen(job) ||
      hasOpenPullRequest(job) ||
      mayReopenUpstream(job) ||
      owesAnswers(job) ||
      Boolean(job.issue?.status.open && job.issue.status.labelled),
  }),
};

export class JobQueries {
  constructor(private readonly reader: Reader) {}

  /** Newest first. */
  async list(filter: JobFilter): Promise<Job[]> {
    // PostgreSQL refuses this character, and no name has it.
    if (filter.ownerId?.includes('\0')) return [];
    const rows = await this.reader.read((manager) =>
      matching(manager.createQueryBuilder(JobListingRow, 'listing'), filter)
        .innerJoin(JobRow, 'job', 'job.id = listing.id')
        .select('job.id', 'id')
        .addSelect('job.json', 'json')
        .orderBy('listing.number', 'DESC')
        .limit(filter.limit)
        .getRawMany<JobRow>(),
    );
    return rows.map(stateOf<Job>);
  }

  async withIds(ids: string[]): Promise<Job[]> {
    const slices = inSlices(ids).map((slice) => this.find({ id: In(slice) }));
    return (await Promise.all(slices)).flat();
  }

  async numbered(number: number): Promise<Job | undefined> {
    return (await this.find({ number }))[0];
  }

  watched(repositoryId: string): Promise<Job[]> {
    return this.find({ repositoryId, watched: true });
  }

  landable(repositoryId: string): Promise<Job[]> {
    return this.find({ repositoryId, landable: true });
  }

  async repositoriesWithLandable(): Promise<string[]> {
    const rows = await this.reader.read((manager) =>
      manager.find(JobRow, { select: { id: true, repositoryId: true }, where: { landable: true } }),
    );
    return [...new Set(rows.map(({ repositoryId }) => repositoryId))];
  }

  /** By id. It reads no Job's state. */
  async numbersOf(jobIds: string[]): Promise<Map<string, number>> {
    const select = { id: true, number: true };
    const slices = inSlices([...new Set(jobIds)]).map((ids) =>
      this.reader.read((manager) => manager.find(JobRow, { select, where: { id: In(ids) } })),
    );
    return new Map(
      (await Promise.all(slices)).flat().map(({ id, number }) => [id, Number(number)]),
    );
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

  async inEpics(epicIds: string[]): Promise<Job[]> {
    const slices = inSlices(epicIds).map((slice) => this.find({ epicId: In(slice) }));
    return (await Promise.all(slices)).flat();
  }

  countOpen(): Promise<number> {
    return this.reader.read((manager) => manager.countBy(JobRow, { open: true }));
  }

  private async find(where: FindOptionsWhere<JobRow>): Promise<Job[]> {
    const rows = await this.reader.read((manager) =>
      manager.find(JobRow, { where, order: { number: 'DESC' } }),
    );
    return rows.map(stateOf<Job>);
  }
}
