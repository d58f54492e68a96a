import { IsBoolean, IsIn, IsInt, IsISO8601, IsNumber, IsOptional, IsString } from 'class-validator';
import { type ClosureReason, closureReasons } from '../events/job';
import { RepositorySettings } from '../events/repository';
import {
  AgentReport,
  GraderResult,
  type LifecycleState,
  lifecycleStates,
  Submission,
  WithheldComment,
} from '../events/run';
import { Nested, NestedList, Nullable } from '../fields';
import { priorities, type Priority } from '../hold';
import { Problem } from '../problem';
import { type Trigger, triggers } from '../template';
import { DependencyView, StackView } from './dependencies';
import { RetryView } from './retries';
import { WaitView } from './scheduling';

export const jobPhases = ['queued', 'running', 'implemented', 'failed', 'closed'] as const;
export type JobPhase = (typeof jobPhases)[number];

export class ErrorView {
  @IsString() code!: string;
  /** The cause and the fix. */
  @IsString() message!: string;
}

export class UserView {
  @IsString() id!: string;
  @IsString() role!: string;
}

export class VariableView {
  @IsString() name!: string;
  @IsBoolean() forAgents!: boolean;
}

export class RepositoryView {
  @IsString() name!: string;
  @IsString() url!: string;
  @IsString() defaultBranch!: string;
  @Nested(() => RepositorySettings) settings!: RepositorySettings;
  @NestedList(() => VariableView) variables!: VariableView[];
  /** Why the last poll failed. */
  @Nullable() @Nested(() => Problem) problem!: Problem | null;
}

export class CheckView {
  @IsString() name!: string;
  @IsIn(['ok', 'warning', 'failed']) status!: 'ok' | 'warning' | 'failed';
  @IsString() message!: string;
}

export class RunView {
  @IsString() id!: string;
  @IsIn(lifecycleStates) state!: LifecycleState;
  @Nullable() @IsISO8601() startedAt!: string | null;
  @Nullable() @IsISO8601() endedAt!: string | null;
  @Nullable() @Nested(() => Problem) problem!: Problem | null;
  @Nullable() @IsString() headSha!: string | null;
  @Nullable() @IsString() diffBlob!: string | null;
  @Nullable() @Nested(() => AgentReport) agent!: AgentReport | null;
  @NestedList(() => GraderResult) graders!: GraderResult[];
  @NestedList(() => Submission) submissions!: Submission[];
}

export class StepView {
  @IsString() id!: string;
  @IsString() kind!: string;
  @IsIn(lifecycleStates) state!: LifecycleState;
  @IsBoolean() isRepair!: boolean;
  @NestedList(() => RunView) runs!: RunView[];
}

export class WorkflowView {
  @IsString() id!: string;
  @IsIn(triggers) trigger!: Trigger;
  @IsIn(lifecycleStates) state!: LifecycleState;
  @IsISO8601() createdAt!: string;
  @Nullable() @IsString() baseBranch!: string | null;
  @Nullable() @IsString() baseSha!: string | null;
  @Nullable() @Nested(() => Problem) problem!: Problem | null;
  /** Steps so far, then those that follow if all goes well. */
  @NestedList(() => StepView) steps!: StepView[];
}

export class JobSummaryView {
  /** `JOB-n`. */
  @IsString() id!: string;
  @IsString() repository!: string;
  @IsString() title!: string;
  @IsString() owner!: string;
  @IsIn(['open', 'closed']) state!: 'open' | 'closed';
  @IsIn(jobPhases) phase!: JobPhase;
  @IsIn(priorities) priority!: Priority;
  @Nullable() @IsInt() issueNumber!: number | null;
  @Nullable() @IsInt() prNumber!: number | null;
  @Nullable() @IsString() prUrl!: string | null;
  @Nullable() @IsIn(closureReasons) closureReason!: ClosureReason | null;
  @IsISO8601() createdAt!: string;
  /** What made the Job fail or wait. */
  @Nullable() @Nested(() => Problem) problem!: Problem | null;
  /** When waiting work is tried again. */
  @Nullable() @IsISO8601() nextAttemptAt!: string | null;
  /** `null` while a Step runs, and once the Job is closed. */
  @Nullable() @Nested(() => WaitView) wait!: WaitView | null;
}

export class JobView extends JobSummaryView {
  /** The Job itself is. `wait` also shows a wider pause. */
  @IsBoolean() paused!: boolean;
  /** The latest that an operator asked for. */
  @Nullable() @Nested(() => RetryView) retry!: RetryView | null;
  @IsString() branch!: string;
  @IsString() defaultBranch!: string;
  @NestedList(() => DependencyView) dependencies!: DependencyView[];
  /** The unmerged Job on whose branch this one is built. */
  @Nullable() @Nested(() => StackView) stackedOn!: StackView | null;
  @IsString() cloneUrl!: string;
  @Nullable() @IsString() issueUrl!: string | null;
  /** The last commit that Syrus pushed. */
  @Nullable() @IsString() pushedSha!: string | null;
  /** Work is queued, running, or waiting for its next attempt. */
  @IsBoolean() busy!: boolean;
  /** `null` if any agent Run's cost is unknown. */
  @Nullable() @IsNumber() costUsd!: number | null;
  @IsString({ each: true }) warnings!: string[];
  @NestedList(() => WithheldComment) withheldComments!: WithheldComment[];
  @NestedList(() => WorkflowView) workflows!: WorkflowView[];
}

const watchMessageTypes = ['job', 'run_started', 'output', 'run_ended', 'end'] as const;

/**
 * One server-sent event of a watched Job. `job` comes first, and whenever the Job changes. Each
 * Run's `output` lies between its `run_started` and `run_ended`. `end` says that the Job is idle.
 */
export class WatchMessage {
  @IsIn(watchMessageTypes) type!: (typeof watchMessageTypes)[number];
  /** With `job` and `end`. */
  @IsOptional() @Nested(() => JobView) job?: JobView;
  /** With the other three. */
  @IsOptional() @IsString() runId?: string;
  @IsOptional() @IsString() text?: string;
}
