import { IsBoolean, IsIn, IsOptional, IsString } from 'class-validator';
import { IsBlob, IsGitId, Nested } from '../fields';
import { priorities, type Priority } from '../hold';
import { type Trigger, triggers } from '../template';
import { Retry } from './retry';

export const outcomes = ['succeeded', 'failed', 'cancelled'] as const;
export type Outcome = (typeof outcomes)[number];

/** What a successful Workflow found, if that changes what becomes of its Job. */
export const conclusions = ['no_changes'] as const;
export type Conclusion = (typeof conclusions)[number];

export class Subject {
  @IsIn(['job']) kind!: 'job';
  @IsString() id!: string;
}

/** Enough for any executor to continue the work. */
export class Checkpoint {
  @IsBlob() commitsBlob!: string;
  @IsGitId() headSha!: string;
  /** Where the branch stood on the forge. Only what came after it is the Job's own to push. */
  @IsOptional() @IsGitId() builtOnSha?: string;
}

export class PriorityChanged {
  @IsIn(priorities) priority!: Priority;
}

/** What an Intent wants done. Its Workflow records a copy. */
export class WorkOrder {
  @IsIn(triggers) trigger!: Trigger;
  @Nested(() => Subject) subject!: Subject;
  @IsString({ each: true }) jobIds!: string[];
  @IsString() repositoryId!: string;
  @IsString() branch!: string;
  /** Absent means medium. */
  @IsOptional() @IsIn(priorities) priority?: Priority;
  /** It changes the base branch. */
  @IsOptional() @IsBoolean() lands?: boolean;
  /** An operator's own words. */
  @IsOptional() @IsBlob() promptBlob?: string;
  /** Work of the Job's earlier Workflows. */
  @IsOptional() @Nested(() => Checkpoint) startFrom?: Checkpoint;
  @IsOptional() @Nested(() => Retry) retry?: Retry;
}
