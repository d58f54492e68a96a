import { IsIn, IsNumber, IsOptional, IsString } from 'class-validator';
import { Nested } from '../fields';

export const budgetScopes = ['run', 'job', 'day'] as const;
export type BudgetScope = (typeof budgetScopes)[number];
export const budgetUnits = ['usd', 'tokens'] as const;
export type BudgetUnit = (typeof budgetUnits)[number];

export class Ceiling {
  @IsIn(budgetScopes) scope!: BudgetScope;
  @IsIn(budgetUnits) unit!: BudgetUnit;
  @IsNumber() limit!: number;
  /** Of the scope `day`, in UTC, as `2030-01-31`. */
  @IsOptional() @IsString() day?: string;
}

/** Appended once for each ceiling and what it bounds, however much work it holds. */
export class BudgetReached {
  @IsString() repositoryId!: string;
  /** The first Job that met it. */
  @IsString() jobId!: string;
  @Nested(() => Ceiling) ceiling!: Ceiling;
  @IsString() message!: string;
  @IsString() fix!: string;
}

export const budgetEvents = { 'budget.reached': BudgetReached };
