import { IsIn, IsInt, IsObject, IsOptional, IsString } from 'class-validator';
import { Nested } from '../fields';
import { Problem } from '../problem';
import type { Remedy } from '../remedy';

export const checkNames = [
  'unclaimed-run',
  'unstarted-workflow',
  'stale-run',
  'terminal-workflow',
  'closed-job',
  'eligible-work',
] as const;
export type CheckName = (typeof checkNames)[number];

export const repairNames = [
  'fail_run',
  'cancel_workflow',
  'release_grant',
  'review_unit',
  'drop_retry',
  'wake_unit',
  'sync_job',
  'sync_intent',
  'settle_unit',
  'fill_slots',
] as const;
export type RepairName = (typeof repairNames)[number];

export const findingStates = ['repairing', 'escalated', 'resolved'] as const;
export type FindingState = (typeof findingStates)[number];

/** A state that should not last, and the plan for it. */
export class Diagnosis {
  /** Derived from that state, so that whoever sees it names it alike. */
  @IsString() findingId!: string;
  @IsIn(checkNames) check!: CheckName;
  @Nested(() => Problem) problem!: Problem;
  @IsIn(repairNames) repair!: RepairName;
  @IsString() repositoryId!: string;
  @IsString() jobId!: string;
  @IsString() intentId!: string;
  @IsOptional() @IsString() workflowId?: string;
  @IsOptional() @IsString() runId?: string;
  @IsOptional() @IsString() grantId?: string;
}

export class FindingRecorded extends Diagnosis {
  @IsObject() remedy!: Remedy;
}

export class RepairAttempt {
  @IsInt() attempt!: number;
}

export const findingEvents = {
  'finding.recorded': FindingRecorded,
  'finding.repair_started': RepairAttempt,
  'finding.resolved': RepairAttempt,
  'finding.escalated': RepairAttempt,
};
