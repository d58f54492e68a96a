import { IsBoolean, IsIn, IsInt, IsNumber, IsOptional, IsString, MaxLength } from 'class-validator';
import { IsBlob, IsGitId, Nested, NestedList } from '../fields';
import { Problem } from '../problem';
import { Ceiling } from './budget';
import { CommentVersion } from './job';
import { type Conclusion, conclusions } from './work';

export const runEndings = ['succeeded', 'failed', 'cancelled', 'skipped'] as const;
export type RunEnding = (typeof runEndings)[number];
export const lifecycleStates = ['queued', 'running', ...runEndings] as const;
export type LifecycleState = (typeof lifecycleStates)[number];

export class RunEvent {
  @IsString() runId!: string;
}

export class RunQueued extends RunEvent {
  /** The Step's place in the template. A retried Step keeps it. */
  @IsString() stepId!: string;
  @IsString() stepKind!: string;
  /** The failed Step that this one is to repair. */
  @IsOptional() @IsString() repairsStepId?: string;
}

export class Claimant {
  @IsString() executorId!: string;
  /** Changes whenever the executor starts, which shows its earlier Runs to be dead. */
  @IsString() bootId!: string;
}

export class RunStarted extends RunEvent {
  @Nested(() => Claimant) claimant!: Claimant;
}

export class GraderResult {
  @IsString() name!: string;
  @IsBoolean() required!: boolean;
  @IsIn(['passed', 'failed', 'skipped']) result!: 'passed' | 'failed' | 'skipped';
  @IsInt() durationMs!: number;
  /** The start and end of a failed grader's output. */
  @IsOptional() @IsBlob() excerptBlob?: string;
}

export class RunGraded extends RunEvent {
  @Nested(() => GraderResult) grader!: GraderResult;
}

export class Submission {
  @IsIn(['summary', 'test_plan', 'artifact']) kind!: 'summary' | 'test_plan' | 'artifact';
  @MaxLength(200) title!: string;
  /** The tool's arguments as JSON. */
  @IsBlob() contentBlob!: string;
}

export class RunSubmitted extends RunEvent {
  @Nested(() => Submission) submission!: Submission;
}

export class OutsideEffect {
  @IsIn(['push', 'pull_request', 'comment']) kind!: 'push' | 'pull_request' | 'comment';
  /** What is being published. */
  @IsOptional() @IsGitId() headSha?: string;
  @IsOptional() @IsGitId() treeSha?: string;
}

export class RunEffectDeclared extends RunEvent {
  @Nested(() => OutsideEffect) effect!: OutsideEffect;
}

/** Figures that a provider does not report are absent, never zero. */
export class AgentReport {
  @IsString() provider!: string;
  @IsOptional() @IsString() model?: string;
  @IsOptional() @IsString() sessionId?: string;
  @IsOptional() @IsInt() turns?: number;
  @IsOptional() @IsNumber() costUsd?: number;
  @IsOptional() @IsInt() inputTokens?: number;
  @IsOptional() @IsInt() outputTokens?: number;
  /** The figures are from mid-Run, and the agent may have spent more. */
  @IsOptional() @IsBoolean() isPartial?: boolean;
  @IsBlob() promptBlob!: string;
  @IsOptional() @IsBlob() finalMessageBlob?: string;
  @IsOptional() @IsBlob() conversationBlob?: string;
}

/** So that spend is known while a Run lasts, and outlives a crash or a cancellation. */
export class RunUsageReported extends RunEvent {
  @Nested(() => AgentReport) agent!: AgentReport;
}

/** The graders with this fingerprint passed the Run's tree in this phase. */
export class PassedGrade {
  @IsString() phase!: string;
  @IsString() fingerprint!: string;
}

export class WithheldComment extends CommentVersion {
  @IsString() author!: string;
  @IsString() url!: string;
}

export class RunReport {
  @IsOptional() @IsGitId() headSha?: string;
  @IsOptional() @IsGitId() treeSha?: string;
  @IsOptional() @IsBlob() diffBlob?: string;
  /** The Run left conflicts in the branch, which this lists as JSON. */
  @IsOptional() @IsBlob() conflictsBlob?: string;
  @IsOptional() @IsBlob() outputHash?: string;
  @IsOptional() @Nested(() => AgentReport) agent?: AgentReport;
  /** The one that stopped the Run. */
  @IsOptional() @Nested(() => Ceiling) ceiling?: Ceiling;
  @IsOptional() @Nested(() => PassedGrade) passedGrade?: PassedGrade;
  @IsOptional() @NestedList(() => WithheldComment) withheldComments?: WithheldComment[];
  @IsOptional() @IsString({ each: true }) warnings?: string[];
  @IsOptional() @IsIn(conclusions) conclusion?: Conclusion;
}

export class RunEnded extends RunEvent {
  @IsIn(runEndings) state!: RunEnding;
  @IsOptional() @Nested(() => Problem) problem?: Problem;
  @Nested(() => RunReport) report!: RunReport;
}

export const runEvents = {
  'run.queued': RunQueued,
  'run.started': RunStarted,
  'run.graded': RunGraded,
  'run.submitted': RunSubmitted,
  'run.effect_declared': RunEffectDeclared,
  'run.usage_reported': RunUsageReported,
  'run.ended': RunEnded,
};
