import { IsIn, IsInt, IsOptional, IsString } from 'class-validator';
import { NestedList } from '../fields';

/** Smallest first. */
export const retryModes = [
  'resume',
  'failed_step',
  'workflow',
  'implementation',
  'refresh_base',
] as const;
export type RetryMode = (typeof retryModes)[number];

export const requestedModes = ['auto', ...retryModes] as const;
export type RequestedMode = (typeof requestedModes)[number];

/** An operator's retry, as it applies to one Job. */
export class Retry {
  @IsString() retryId!: string;
  @IsIn(retryModes) mode!: RetryMode;
  @IsString() by!: string;
  @IsOptional() @IsString() reason?: string;
}

export class JobRetried extends Retry {
  /** What is done, in a sentence. */
  @IsString() action!: string;
}

export class JobRetryDropped {
  @IsString() retryId!: string;
  @IsString() cause!: string;
}

export class PlannedRetry {
  @IsString() jobId!: string;
  @IsInt() number!: number;
  @IsIn(retryModes) mode!: RetryMode;
  @IsString() action!: string;
  /** The Job's, at the preflight. If it has asked for work since, this retry is dropped. */
  @IsInt() requestCount!: number;
  /** The Intent that is continued or, for a new Workflow, requested. */
  @IsString() intentId!: string;
  /** The waiting Unit's, if the retry only ends that wait. */
  @IsOptional() @IsInt() attempt?: number;
  /** The waiting Intent that it takes the place of. */
  @IsOptional() @IsString() replaces?: string;
  /** The numbers of the Jobs whose own retries must succeed first. */
  @IsInt({ each: true }) after!: number[];
}

/** One append for all the Jobs, so that a crash cannot leave some of them out. */
export class RetryConfirmed {
  @IsString() retryId!: string;
  @IsIn(requestedModes) requestedMode!: RequestedMode;
  @IsString() by!: string;
  @IsOptional() @IsString() reason?: string;
  /** In dependency order. */
  @NestedList(() => PlannedRetry) items!: PlannedRetry[];
}

export const retryEvents = { 'retry.confirmed': RetryConfirmed };
