import { IsIn, IsISO8601, IsOptional, IsString, Length, Matches } from 'class-validator';
import {
  overlapPolicies,
  type OverlapPolicy,
  type SkipReason,
  skipReasons,
} from '../events/schedule';
import { Nested, Nullable } from '../fields';
import { PromptRequest } from './requests';
import { JobSummaryView } from './views';

export class AddScheduleRequest extends PromptRequest {
  @Length(1, 200) name!: string;
  /** May be left out when only one repository is registered. */
  @IsOptional() @IsString() repository?: string;
  @IsOptional() @Length(1, 256) title?: string;
  /** Give either this or `at`. */
  @IsOptional() @Length(0, 500) cron?: string;
  @IsOptional() @Length(0, 100) at?: string;
  /** An IANA name; UTC by default. */
  @IsOptional() @Length(0, 100) timeZone?: string;
  /** `skip` by default. */
  @IsOptional() @IsIn(overlapPolicies) overlap?: OverlapPolicy;
}

/** What is left out stays as it is. */
export class ChangeScheduleRequest {
  @IsOptional() @Matches(/\S/, { message: '$property must not be blank' }) prompt?: string;
  @IsOptional() @Length(1, 256) title?: string;
  @IsOptional() @Length(0, 500) cron?: string;
  @IsOptional() @Length(0, 100) at?: string;
  @IsOptional() @Length(0, 100) timeZone?: string;
  @IsOptional() @IsIn(overlapPolicies) overlap?: OverlapPolicy;
}

export const scheduleStates = ['active', 'paused', 'done', 'repository_removed'] as const;
export type ScheduleState = (typeof scheduleStates)[number];

export class TickView {
  @IsISO8601() at!: string;
  /** Why it started no Job. */
  @Nullable() @IsIn(skipReasons) skipped!: SkipReason | null;
}

export class ScheduleSummaryView {
  @IsString() name!: string;
  @IsString() repository!: string;
  @IsString() title!: string;
  @IsString() owner!: string;
  @IsIn(scheduleStates) state!: ScheduleState;
  @Nullable() @IsString() cron!: string | null;
  @Nullable() @IsISO8601() at!: string | null;
  @IsString() timeZone!: string;
  @IsIn(overlapPolicies) overlap!: OverlapPolicy;
  /** `null` unless the schedule is active. */
  @Nullable() @IsISO8601() nextAt!: string | null;
  @Nullable() @Nested(() => TickView) lastTick!: TickView | null;
  @Nullable() @Nested(() => JobSummaryView) lastJob!: JobSummaryView | null;
}

export class ScheduleView extends ScheduleSummaryView {
  @IsString() prompt!: string;
}
