import { IsIn, IsInt, IsISO8601, IsOptional, IsString } from 'class-validator';
import { Nested, NestedList } from '../fields';

/** A merged pull request is `closed`, and one that was closed unmerged is `abandoned`. */
export const sightingStates = ['open', 'closed', 'abandoned', 'missing'] as const;

/** What the forge last affirmed of an issue or pull request. */
export class Sighting {
  @IsIn(sightingStates) state!: (typeof sightingStates)[number];
  @IsOptional() @IsISO8601() closedAt?: string;
}

export class IssueReference {
  /** `OWNER/NAME`, as it was called when the dependency was recorded. */
  @IsString() repository!: string;
  @IsInt() number!: number;
}

export class Dependency {
  /** The parent, which an issue may not have yet. Absent while its repository is not registered. */
  @IsOptional() @IsString() jobId?: string;
  @IsOptional() @IsString() repositoryId?: string;
  /** Absent if the parent is a direct Job. */
  @IsOptional() @Nested(() => IssueReference) issue?: IssueReference;
  /** Absent until a read has succeeded. */
  @IsOptional() @Nested(() => Sighting) seen?: Sighting;
}

export class JobDependenciesChanged {
  @NestedList(() => Dependency) dependencies!: Dependency[];
}
