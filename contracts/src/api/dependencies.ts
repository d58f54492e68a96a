import { IsArray, IsIn, IsOptional, IsString } from 'class-validator';
import { sightingStates } from '../events/dependency';
import { Nullable } from '../fields';

export const dependencyStates = [
  'unread',
  'in_progress',
  'in_review',
  'merged',
  ...sightingStates,
] as const;
export type DependencyState = (typeof dependencyStates)[number];

export class DependencyView {
  /** `JOB-n`. */
  @Nullable() @IsString() job!: string | null;
  /** `OWNER/NAME#12`. */
  @Nullable() @IsString() issue!: string | null;
  @IsIn(dependencyStates) state!: DependencyState;
}

export class StackView {
  /** `JOB-n`. */
  @IsString() job!: string;
  @IsString() branch!: string;
}

/** Each item is `JOB-n`, `#12`, `OWNER/NAME#12` or an issue's URL. */
export class ChangeDependenciesRequest {
  /** Replaces the list, before `add` and `drop` apply. */
  @IsOptional() @IsArray() @IsString({ each: true }) set?: string[];
  @IsOptional() @IsArray() @IsString({ each: true }) add?: string[];
  @IsOptional() @IsArray() @IsString({ each: true }) drop?: string[];
}
