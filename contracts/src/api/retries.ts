import {
  ArrayMaxSize,
  ArrayNotEmpty,
  IsIn,
  IsISO8601,
  IsOptional,
  IsString,
  MaxLength,
} from 'class-validator';
import { type RequestedMode, requestedModes, type RetryMode, retryModes } from '../events/retry';
import { Nullable } from '../fields';
import { ConfirmationRequest } from './scheduling';

/** Their plan must fit in one event. */
export const maxJobsRetried = 50;
const maxReasonLength = 500;

export class RetryJobRequest {
  /** `auto` by default. */
  @IsOptional() @IsIn(requestedModes) mode?: RequestedMode;
  /** For the audit trail. `refresh_base` needs one. */
  @IsOptional() @IsString() @MaxLength(maxReasonLength) reason?: string;
}

export class RetryJobsRequest extends ConfirmationRequest {
  @ArrayNotEmpty() @ArrayMaxSize(maxJobsRetried) @IsString({ each: true }) jobs!: string[];
  @IsOptional() @IsIn(requestedModes) mode?: RequestedMode;
  @IsOptional() @IsString() @MaxLength(maxReasonLength) reason?: string;
}

export class RetryView {
  /** Where `auto` was asked for, the one that it chose. */
  @IsIn(retryModes) mode!: RetryMode;
  @IsString() action!: string;
  @IsString() by!: string;
  @Nullable() @IsString() reason!: string | null;
  @IsISO8601() at!: string;
}
