import {
  IsBoolean,
  IsIn,
  IsInt,
  IsNumber,
  IsOptional,
  IsString,
  Length,
  Matches,
  Max,
  Min,
} from 'class-validator';
import { Nested } from '../fields';
import { Problem } from '../problem';
import { Paused, Unpaused } from './pause';

/** Only what an operator has set; the domain fills in the defaults. */
export class RepositorySettings {
  @IsOptional()
  @Length(1, 50)
  @Matches(/^[^,]*$/, { message: '$property cannot contain a comma' })
  trigger_label?: string;

  @IsOptional() @Length(1, 50) agent?: string;
  @IsOptional() @Length(1, 200) model?: string;
  @IsOptional() @IsInt() @Min(1) @Max(100) max_concurrent_workflows?: number;
  @IsOptional()
  @IsBoolean({ message: '$property must be true or false' })
  main_branch_health?: boolean;
  @IsOptional() @Length(1, 100) default_owner?: string;
  /** Separated by commas. An executor needs all of them. */
  @IsOptional() @Length(1, 500) executor_labels?: string;
  @IsOptional() @IsInt() @Min(1) @Max(1440) prepare_timeout_minutes?: number;

  @IsOptional()
  @Matches(/^[^<>\n]{1,200}$/, { message: '$property must be one line without < or >' })
  commit_author_name?: string;

  @IsOptional()
  @Matches(/^[^<>\s]{1,100}@[^<>\s]{1,100}$/, { message: '$property must be an email address' })
  commit_author_email?: string;

  @IsOptional() @IsNumber() @Min(0.001) budget_run_usd?: number;
  @IsOptional() @IsNumber() @Min(0.001) budget_job_usd?: number;
  @IsOptional() @IsNumber() @Min(0.001) budget_day_usd?: number;
  @IsOptional() @IsInt() @Min(1) budget_run_tokens?: number;
  @IsOptional() @IsInt() @Min(1) budget_job_tokens?: number;
  @IsOptional() @IsInt() @Min(1) budget_day_tokens?: number;
}

export class ForgeLocation {
  @IsIn(['github']) kind!: 'github';
  @IsString() apiUrl!: string;
}

/** What the forge says of a repository. Any of it can change; its id cannot. */
export class RepositoryDescription {
  @IsString() fullName!: string;
  @IsString() defaultBranch!: string;
  @IsString() cloneUrl!: string;
  @IsString() webUrl!: string;
}

export class RepositoryRegistered {
  @IsString() repositoryId!: string;
  @Nested(() => ForgeLocation) forge!: ForgeLocation;
  @IsString() externalId!: string;
  @Nested(() => RepositoryDescription) description!: RepositoryDescription;
  @IsString() registeredBy!: string;
  /** A token for this repository alone. Without one, that of `registeredBy` is used. */
  @IsOptional() @IsString() tokenSecretId?: string;
}

export class RepositoryConfigured {
  @Nested(() => RepositorySettings) settings!: RepositorySettings;
}

export class RepositoryVariable {
  @IsString() name!: string;
  @IsString() secretId!: string;
  @IsBoolean() forAgents!: boolean;
  /** No secret, and so never masked. */
  @IsOptional() @IsBoolean() plain?: boolean;
}

export class RepositoryVariableRemoved {
  @IsString() name!: string;
}

/** Appended only when the answer changes, so a long outage is two events. */
export class RepositoryPollChanged {
  @IsOptional() @Nested(() => Problem) problem?: Problem;
}

export class RepositoryRemoved {
  @IsString() fullName!: string;
}

export const repositoryEvents = {
  'repository.registered': RepositoryRegistered,
  'repository.described': RepositoryDescription,
  'repository.configured': RepositoryConfigured,
  'repository.variable_set': RepositoryVariable,
  'repository.variable_removed': RepositoryVariableRemoved,
  'repository.poll_changed': RepositoryPollChanged,
  'repository.paused': Paused,
  'repository.unpaused': Unpaused,
  'repository.removed': RepositoryRemoved,
};
