import { IsBoolean, IsIn, IsInt, IsNumber, IsOptional, IsString } from 'class-validator';
import { type BudgetScope, budgetScopes, type BudgetUnit, budgetUnits } from '../events/budget';
import { NestedList, Nullable } from '../fields';

export class BudgetQuery {
  /** `OWNER/NAME`. */
  @IsOptional() @IsString() repository?: string;
}

export class BudgetLineView {
  @IsIn(budgetScopes) scope!: BudgetScope;
  @IsIn(budgetUnits) unit!: BudgetUnit;
  @Nullable() @IsNumber() ceiling!: number | null;
  /** `null` if some Run's figure is unknown, or there is no one Run or Job to tell of. */
  @Nullable() @IsNumber() spent!: number | null;
  /** What counts against the ceiling: the sum of what was reported. `null` if nothing was. */
  @Nullable() @IsNumber() spentAtLeast!: number | null;
  /** Runs whose figure is missing, or not final. */
  @IsInt() unknownRuns!: number;
  @IsBoolean() reached!: boolean;
}

export class BudgetView {
  @IsString() repository!: string;
  /** `JOB-n`. Its `run` lines are of its latest agent Run. */
  @Nullable() @IsString() job!: string | null;
  /** Today, in UTC. */
  @IsString() day!: string;
  @NestedList(() => BudgetLineView) lines!: BudgetLineView[];
  @IsString({ each: true }) warnings!: string[];
}
