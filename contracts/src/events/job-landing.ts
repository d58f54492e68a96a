import { IsInt, IsISO8601, IsOptional, IsString } from 'class-validator';
import { IsGitId, Nested, NestedList } from '../fields';
import { Hold } from '../hold';

/** A copy of what its landing queue says of the Job, but for its position. */
export class JobLandingChanged {
  @IsString() queueId!: string;
  /** The id of the Job, or of its Epic. */
  @IsString() entryId!: string;
  /** Of the AutoMerge or MergeTrain that is under way. */
  @IsOptional() @IsString() attemptId?: string;
  /** Why the queue passes it over. */
  @IsOptional() @Nested(() => Hold) hold?: Hold;
}

export class JobLandingLeft {
  @IsString() queueId!: string;
}

/** What only a person can mend before the approved Job's Epic may queue. Absent once nothing is. */
export class JobEpicHoldChanged {
  @IsOptional() @Nested(() => Hold) hold?: Hold;
}

export class JobMergeReleased {
  @IsString() attemptId!: string;
}

export class JobMergeCommitted extends JobMergeReleased {
  @IsGitId() headSha!: string;
}

export class JobLandedInTrain {
  @IsString() epicId!: string;
  @IsInt() trainNumber!: number;
  /** The train's own. */
  @IsInt() pullNumber!: number;
  /** What the merge made the head of the base. */
  @IsGitId() commitSha!: string;
  /** The Job's commit that landed. */
  @IsGitId() headSha!: string;
}

export const maxTracedCommits = 500;

export class ForgeApproval {
  @IsString() login!: string;
  @IsOptional() @IsGitId() sha?: string;
  @IsOptional() @IsISO8601() at?: string;
}

/** What the merge that took the Job's work did to its base, whoever merged. */
export class JobMergeTraced {
  /** The Job's own, or its train's. */
  @IsInt() pullNumber!: number;
  @IsString() pullUrl!: string;
  @IsGitId() pullHeadSha!: string;
  @IsString() baseBranch!: string;
  /** What the merge made the head of the base. */
  @IsGitId() commitSha!: string;
  @IsGitId() treeSha!: string;
  /** The commits that the base gained, from `commitSha` back, and at most `maxTracedCommits`. */
  @IsString({ each: true }) addedShas!: string[];
  @IsInt() addedCount!: number;
  /** The account that the forge credits, and the time by its clock. */
  @IsOptional() @IsString() mergedBy?: string;
  @IsOptional() @IsISO8601() mergedAt?: string;
  /** Unless Syrus merged. A person can approve and merge between two polls. */
  @IsOptional() @NestedList(() => ForgeApproval) forgeApprovals?: ForgeApproval[];
}

export const jobLandingEvents = {
  'job.epic_hold_changed': JobEpicHoldChanged,
  'job.landed_in_train': JobLandedInTrain,
  'job.landing_changed': JobLandingChanged,
  'job.landing_left': JobLandingLeft,
  'job.merge_committed': JobMergeCommitted,
  'job.merge_released': JobMergeReleased,
  'job.merge_traced': JobMergeTraced,
};
