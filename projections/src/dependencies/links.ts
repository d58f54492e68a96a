import type { Job } from '@syrus/domain';
import { Entity, In, Index } from 'typeorm';
import type { Reader } from '../database/connection';
import { inSlices, Text } from '../projection';

@Entity('read_dependencies')
@Index('read_dependencies_by_parent', ['parentId'])
export class DependencyRow {
  @Text({ primary: true }) id!: string;
  @Text() jobId!: string;
  @Text() parentId!: string;
}

/** Derived rows are never deleted, so a dropped dependency keeps its own. */
export function dependencyRowsOf({ jobId, everParentIds = [] }: Job): DependencyRow[] {
  return everParentIds.map((parentId) => ({ id: `${jobId} ${parentId}`, jobId, parentId }));
}

export class DependencyQueries {
  constructor(private readonly reader: Reader) {}

  /** The ids of the Jobs that depend, or once did, on any of these. */
  async dependentsOf(parentIds: string[]): Promise<string[]> {
    const slices = inSlices(parentIds).map((slice) =>
      this.reader.read((manager) => manager.findBy(DependencyRow, { parentId: In(slice) })),
    );
    return [...new Set((await Promise.all(slices)).flat().map(({ jobId }) => jobId))];
  }
}
