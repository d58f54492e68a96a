import { type Workflow, workflows } from '@syrus/domain';
import { Entity, Index } from 'typeorm';
import { SpendRow, spendRowsOf } from '../budgets/spend';
import type { Reader } from '../database/connection';
import { type Projection, stateOf, StateRow, Text } from '../projection';
import { CheckpointRow, checkpointRowsOf } from './checkpoints';
import { RunRow, runRowsOf } from './runs';

@Entity('read_workflows')
@Index('read_workflows_by_subject', ['subjectId'])
export class WorkflowRow extends StateRow {
  @Text() subjectId!: string;
}

export const workflowProjection: Projection<Workflow, WorkflowRow> = {
  decider: workflows,
  table: WorkflowRow,
  columnsOf: ({ order }) => ({ subjectId: order.subject.id }),
  derived: [
    { table: RunRow, rowsOf: runRowsOf },
    { table: SpendRow, rowsOf: spendRowsOf },
    { table: CheckpointRow, rowsOf: checkpointRowsOf },
  ],
};

export class WorkflowQueries {
  constructor(private readonly reader: Reader) {}

  /** Oldest first. */
  async ofJob(jobId: string): Promise<Workflow[]> {
    const rows = await this.reader.read((manager) =>
      manager.find(WorkflowRow, {
        where: { subjectId: jobId },
        order: { ordinal: 'ASC' },
      }),
    );
    return rows.map(stateOf<Workflow>);
  }
}
