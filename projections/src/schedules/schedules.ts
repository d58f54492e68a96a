import { type Schedule, scheduleDueAt, schedules } from '@syrus/domain';
import { Column, Entity, type FindManyOptions, Index, LessThanOrEqual } from 'typeorm';
import type { Reader } from '../database/connection';
import { type Projection, stateOf, StateRow, Text } from '../projection';

@Entity('read_schedules')
@Index('read_schedules_due', ['dueAt'])
export class ScheduleRow extends StateRow {
  @Text() name!: string;
  @Column('boolean') removed!: boolean;
  @Text({ nullable: true }) dueAt!: string | null;
}

export const scheduleProjection: Projection<Schedule, ScheduleRow> = {
  decider: schedules,
  table: ScheduleRow,
  columnsOf: (schedule) => ({
    name: schedule.task.name,
    removed: schedule.removed,
    dueAt: scheduleDueAt(schedule) ?? null,
  }),
};

export class ScheduleQueries {
  constructor(private readonly reader: Reader) {}

  list(): Promise<Schedule[]> {
    return this.find({ where: { removed: false }, order: { name: 'ASC' } });
  }

  /** The longest overdue first. */
  due(now: Date): Promise<Schedule[]> {
    const where = { dueAt: LessThanOrEqual(now.toISOString()) };
    return this.find({ where, order: { dueAt: 'ASC', ordinal: 'ASC' } });
  }

  private async find(options: FindManyOptions<ScheduleRow>): Promise<Schedule[]> {
    const rows = await this.reader.read((manager) => manager.find(ScheduleRow, options));
    return rows.map(stateOf<Schedule>);
  }
}
