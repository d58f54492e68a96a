import type { CheckName, FindingState } from '@syrus/contracts';
import { type Finding, findings } from '@syrus/domain';
import { Entity, type FindOptionsWhere, In, Index } from 'typeorm';
import type { Reader } from '../database/connection';
import { type Projection, stateOf, StateRow, Text, withoutUndefined } from '../projection';

@Entity('read_findings')
@Index('read_findings_by_age', ['ordinal'])
@Index('read_findings_by_job', ['jobId'])
@Index('read_findings_by_state', ['state', 'checkName'])
export class FindingRow extends StateRow {
  @Text() checkName!: CheckName;
  @Text() state!: FindingState;
  @Text() repositoryId!: string;
  @Text() jobId!: string;
}

export const findingProjection: Projection<Finding, FindingRow> = {
  decider: findings,
  table: FindingRow,
  columnsOf: ({ check, state, repositoryId, jobId }) => {
    return { checkName: check, state, repositoryId, jobId };
  },
};

export type FindingFilter = Partial<Omit<FindingRow, keyof StateRow>>;

export class FindingQueries {
  constructor(private readonly reader: Reader) {}

  /** Newest first. */
  list(filter: FindingFilter, limit: number): Promise<Finding[]> {
    return this.find(withoutUndefined(filter), limit);
  }

  unresolved(): Promise<Finding[]> {
    return this.find({ state: In(['repairing', 'escalated']) });
  }

  async countByCheck(state: FindingState): Promise<Map<CheckName, number>> {
    const rows = await this.reader.read((manager) =>
      manager
        .createQueryBuilder(FindingRow, 'finding')
        .select('finding.checkName', 'name')
        .addSelect('COUNT(*)', 'count')
        .where({ state })
        .groupBy('finding.checkName')
        .getRawMany<{ name: CheckName; count: string | number }>(),
    );
    return new Map(rows.map(({ name, count }) => [name, Number(count)]));
  }

  private async find(where: FindOptionsWhere<FindingRow>, take?: number): Promise<Finding[]> {
    const rows = await this.reader.read((manager) =>
      manager.find(FindingRow, { where, order: { ordinal: 'DESC' }, take }),
    );
    return rows.map(stateOf<Finding>);
  }
}
