import type { BudgetUnit } from '@syrus/contracts';

/** A small amount keeps its digits, so that it never reads as nothing. */
export function describeUsd(usd: number): string {
  if (usd > 0 && usd < 0.0001) return 'under $0.0001';
  return `$${usd.toFixed(usd > 0 && usd < 0.01 ? 4 : 2)}`;
}

export function describeAmount(amount: number, unit: BudgetUnit): string {
  return unit === 'usd' ? describeUsd(amount) : `${amount.toLocaleString('en')} tokens`;
}

export function describeKnown(known: number, isComplete: boolean, unit: BudgetUnit): string {
  if (isComplete) return describeAmount(known, unit);
  return known > 0 ? `at least ${describeAmount(known, unit)}` : 'unknown';
}

const amountPattern = /^(\$?) ?([1-9]\d{0,2}(?:[,_]\d{3})+(?:\.\d+)?|\d*\.?\d+) ?([km]?)$/i;
const exponents: Record<string, number> = { k: 3, m: 6 };

/** Reads `5`, `$2.50`, `1,500,000`, `200k` and `1.5M`. A ceiling is never zero. */
export function parseAmount(text: string, unit: BudgetUnit): number | undefined {
  const [, dollar, digits, suffix = ''] = amountPattern.exec(text.trim()) ?? [];
  if (!digits || (dollar && unit !== 'usd')) return undefined;
  const amount = Number(`${digits.replace(/[,_]/g, '')}e${exponents[suffix.toLowerCase()] ?? 0}`);
  const fits = unit === 'usd' ? amount >= 0.001 : amount >= 1 && Number.isInteger(amount);
  return fits && amount <= Number.MAX_SAFE_INTEGER ? amount : undefined;
}
