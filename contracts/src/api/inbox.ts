import { IsIn, IsInt, IsISO8601, IsOptional, IsString, Length, Matches } from 'class-validator';
import { Nested, NestedList, Nullable } from '../fields';
import { Problem } from '../problem';
import { ReviewView } from './approvals';
import { FailingChecksView } from './ci';
import { PauseView } from './scheduling';
import { JobSummaryView } from './views';

/** What a Job can need of a person, most pressing first. */
export const needs = [
  'failed',
  'agent',
  'landing',
  'inherited_failure',
  'checks',
  'conflict',
  'budget',
  'triage',
  'feedback',
  'dependency',
  'review',
  'fork_review',
  'merge',
  'paused',
] as const;
export type Need = (typeof needs)[number];

export class InboxCountQuery {
  /** Only the Jobs of this user. */
  @IsOptional() @Length(1, 100) owner?: string;
}

export class InboxQuery extends InboxCountQuery {
  /** Only this group has items. */
  @IsOptional() @IsIn(needs) need?: Need;

  /** Of each group's items. */
  @IsOptional()
  @Matches(/^([1-9]\d?|100)$/, { message: '$property must be a number from 1 to 100' })
  limit?: string;

  @IsOptional()
  @Matches(/^\d{1,9}$/, { message: '$property must be a whole number' })
  offset?: string;
}

export class InboxItemView extends JobSummaryView {
  /** Why it needs a person. */
  @IsString() message!: string;
  @IsString() fix!: string;
  @IsISO8601() since!: string;
  @Nullable() @IsString() issueUrl!: string | null;
  /** While it has an open pull request. */
  @Nullable() @Nested(() => ReviewView) review!: ReviewView | null;
  @Nullable() @Nested(() => FailingChecksView) failingChecks!: FailingChecksView | null;
  /** Its queue entry, as `JOB-n` or `EPIC-n`, if resuming that would end the wait. */
  @Nullable() @IsString() entryToResume!: string | null;
}

export class InboxGroupView {
  @IsIn(needs) need!: Need;
  @IsInt() total!: number;
  /** By priority, and then those that have waited longest. */
  @NestedList(() => InboxItemView) items!: InboxItemView[];
}

export class UnpolledRepositoryView {
  @IsString() name!: string;
  @Nested(() => Problem) problem!: Problem;
}

export class InboxView {
  /** Those with a Job, most pressing first. A Job is in at most one. */
  @NestedList(() => InboxGroupView) groups!: InboxGroupView[];
  @NestedList(() => UnpolledRepositoryView) unpolled!: UnpolledRepositoryView[];
  /** Of everything and of repositories. The Jobs that they hold are not listed. */
  @NestedList(() => PauseView) pauses!: PauseView[];
  /** Of landing queues that have an entry. */
  @NestedList(() => PauseView) queuePauses!: PauseView[];
}

export class InboxCountView {
  @IsInt() jobs!: number;
  @IsInt() unpolled!: number;
  /** The pending ones, but for proposed feedback, whose Job is counted. */
  @IsInt() proposals!: number;
}
