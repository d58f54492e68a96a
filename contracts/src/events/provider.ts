import { IsISO8601, IsNumber, IsOptional } from 'class-validator';

/** One of a subscription's allowances, such as that for five hours or for a week. */
export class QuotaWindow {
  @IsNumber() remainingPercent!: number;
  @IsOptional() @IsISO8601() resetsAt?: string;
}
