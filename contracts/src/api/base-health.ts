import { IsBoolean, IsIn, IsInt, IsISO8601, IsString, Length, Matches } from 'class-validator';
import {
  BaseBroken,
  BaseOverridden,
  type CheckVerdict,
  checkVerdicts,
} from '../events/base-branch';
import { IsGitId, Nested, Nullable } from '../fields';
import { Problem } from '../problem';
import { JobSummaryView } from './views';

export class OverrideRequest {
  @Length(1, 500)
  @Matches(/[^\s\p{Cc}]/u, { message: '$property must not be blank' })
  reason!: string;
}

/** `unknown` has not been read, or cannot be. `off` is the repository's setting. */
export const baseHealths = [...checkVerdicts, 'unknown', 'off'] as const;
export type BaseHealth = (typeof baseHealths)[number];

export class BaseHeadView {
  @IsGitId() sha!: string;
  @IsIn(checkVerdicts) verdict!: CheckVerdict;
}

export class BreakageView extends BaseBroken {
  @IsISO8601() since!: string;
  /** How many more repair Jobs it may get. */
  @IsInt() repairsLeft!: number;
}

export class OverrideView extends BaseOverridden {
  @IsISO8601() since!: string;
}

export class BaseHealthView {
  @IsString() repository!: string;
  @IsString() branch!: string;
  @IsIn(baseHealths) health!: BaseHealth;
  @IsBoolean() holdsLanding!: boolean;
  /** As last read. */
  @Nullable() @Nested(() => BaseHeadView) head!: BaseHeadView | null;
  @Nullable() @Nested(() => BreakageView) breakage!: BreakageView | null;
  /** Why the last read failed. */
  @Nullable() @Nested(() => Problem) problem!: Problem | null;
  @Nullable() @Nested(() => OverrideView) override!: OverrideView | null;
  /** The latest one. */
  @Nullable() @Nested(() => JobSummaryView) repairJob!: JobSummaryView | null;
}
