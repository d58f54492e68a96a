import { IsBoolean, IsInt, IsISO8601, IsNumber, IsOptional, IsString } from 'class-validator';
import { NestedList } from '../fields';
import { RunEvent } from './run';

/** One of a subscription's allowances, such as that for five hours or for a week. */
export class QuotaWindow {
  @IsNumber() remainingPercent!: number;
  @IsOptional() @IsISO8601() resetsAt?: string;
}

export class AccountKey {
  @IsString() userId!: string;
  @IsString() provider!: string;
  /** A fingerprint, which reveals no secret. */
  @IsString() account!: string;
}

export class ProviderAnswered extends RunEvent {
  /** Its agent began after the usage limit was met, and so shows the limit to be over. */
  @IsBoolean() endsLimit!: boolean;
}

export class ProviderQuotaReported extends RunEvent {
  @NestedList(() => QuotaWindow) windows!: QuotaWindow[];
}

export class ProviderLimited extends RunEvent {
  @IsString() message!: string;
  @IsISO8601() until!: string;
  @IsBoolean() isResetKnown!: boolean;
}

export class ProviderFailed extends RunEvent {
  @IsString() jobId!: string;
  @IsString() message!: string;
  /** Until then it counts towards the circuit. */
  @IsISO8601() countsUntil!: string;
}

export class ProviderCircuitOpened {
  @IsISO8601() until!: string;
  @IsInt() failureCount!: number;
  @IsInt() jobCount!: number;
}

export class ProviderRechecked {
  @IsString() by!: string;
}

export class ProviderOverridden extends ProviderRechecked {
  @IsString() reason!: string;
  /** Until then, low quota holds nothing. */
  @IsISO8601() until!: string;
}

export const providerEvents = {
  'provider.account_seen': AccountKey,
  'provider.answered': ProviderAnswered,
  'provider.quota_reported': ProviderQuotaReported,
  'provider.limited': ProviderLimited,
  'provider.failed': ProviderFailed,
  'provider.circuit_opened': ProviderCircuitOpened,
  'provider.recovered': RunEvent,
  'provider.rechecked': ProviderRechecked,
  'provider.overridden': ProviderOverridden,
};
