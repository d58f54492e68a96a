import { IsIn, IsInt, IsISO8601, IsOptional, IsString } from 'class-validator';
import { Nested } from '../fields';
import { JobRequest } from './job';

/** What a tick does while the schedule's last Job is still open. */
export const overlapPolicies = ['skip', 'pile', 'replace'] as const;
export type OverlapPolicy = (typeof overlapPolicies)[number];

export const skipReasons = ['last_job_open', 'repository_removed'] as const;
export type SkipReason = (typeof skipReasons)[number];

/** Has either `cron` or `at`. */
export class Timing {
  @IsOptional() @IsString() cron?: string;
  @IsOptional() @IsISO8601() at?: string;
  @IsString() timeZone!: string;
}

/** What each Job of a schedule is opened with. */
export class ScheduledTask {
  @IsString() name!: string;
  @IsString() repositoryId!: string;
  @IsString() ownerId!: string;
  @Nested(() => JobRequest) request!: JobRequest;
}

export class ScheduleNext {
  /** Absent when no tick is left. */
  @IsOptional() @IsISO8601() nextAt?: string;
}

export class ScheduleAdded extends ScheduleNext {
  @Nested(() => ScheduledTask) task!: ScheduledTask;
  @Nested(() => Timing) timing!: Timing;
  @IsIn(overlapPolicies) overlap!: OverlapPolicy;
}

export class ScheduleChanged extends ScheduleNext {
  @Nested(() => JobRequest) request!: JobRequest;
  @Nested(() => Timing) timing!: Timing;
  @IsIn(overlapPolicies) overlap!: OverlapPolicy;
}

export class ScheduleJob {
  @IsString() jobId!: string;
}

export class ScheduleFired extends ScheduleNext {
  /** Counts the firings under this name, from 1. */
  @IsInt() tick!: number;
  @IsString() jobId!: string;
  @IsOptional() @IsString() replacesJobId?: string;
}

export class ScheduleSkipped extends ScheduleNext {
  @IsIn(skipReasons) reason!: SkipReason;
}

export class ScheduleName {
  @IsString() name!: string;
}

export const scheduleEvents = {
  'schedule.added': ScheduleAdded,
  'schedule.changed': ScheduleChanged,
  'schedule.fired': ScheduleFired,
  'schedule.job_opened': ScheduleJob,
  'schedule.skipped': ScheduleSkipped,
  'schedule.paused': ScheduleName,
  'schedule.unpaused': ScheduleNext,
  'schedule.removed': ScheduleName,
};
