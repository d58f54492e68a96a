import type { Job, Workflow } from '@syrus/domain';
import { Entity, In, Index, LessThanOrEqual, Not } from 'typeorm';
import type { Reader } from '../database/connection';
import { JobRow } from '../jobs/jobs';
import { inSlices, stateOf, Text } from '../projection';

/** A Workflow has saved this checkpoint, or started from it. */
@Entity('read_checkpoints')
@Index('read_checkpoints_by_blob', ['blob'])
@Index('read_checkpoints_by_job', ['jobId'])
export class CheckpointRow {
  @Text({ primary: true }) id!: string;
  @Text() blob!: string;
  @Text() jobId!: string;
}

export function checkpointRowsOf(workflow: Workflow): CheckpointRow[] {
  const { workflowId, order, checkpointBlobs } = workflow;
  const blobs = new Set([order.startFrom?.commitsBlob ?? [], checkpointBlobs].flat());
  return [...blobs].map((blob) => ({ id: `${workflowId}-${blob}`, blob, jobId: order.subject.id }));
}

export class CheckpointQueries {
  constructor(private readonly reader: Reader) {}

  /** The longest closed first. */
  async jobsPrunableBy(time: Date, limit: number): Promise<Job[]> {
    const rows = await this.reader.read((manager) =>
      manager.find(JobRow, {
        where: { prunableSince: LessThanOrEqual(time.toISOString()) },
        order: { prunableSince: 'ASC' },
        take: limit,
      }),
    );
    return rows.map(stateOf<Job>);
  }

  async blobsOf(jobId: string): Promise<string[]> {
    const rows = await this.reader.read((manager) => manager.findBy(CheckpointRow, { jobId }));
    return [...new Set(rows.map(({ blob }) => blob))].sort();
  }

  /** The uses that other Jobs have made of these blobs. */
  async sharedBeyond(jobId: string, blobs: string[]): Promise<CheckpointRow[]> {
    const slices = inSlices(blobs).map((slice) =>
      this.reader.read((manager) =>
        manager.findBy(CheckpointRow, { blob: In(slice), jobId: Not(jobId) }),
      ),
    );
    return (await Promise.all(slices)).flat();
  }
}
