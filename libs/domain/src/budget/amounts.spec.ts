import fc from 'fast-check';
import { seeded } from '../story.fixture';
import { describeKnown, parseAmount } from './amounts';

it.each([
  [' $2.50 ', 'usd', 2.5],
  ['.5', 'usd', 0.5],
  ['$1,000.50', 'usd', 1000.5],
  ['1.1k', 'tokens', 1100],
  ['1.5 M', 'tokens', 1_500_000],
  ['1_000_000', 'tokens', 1_000_000],
  ['0', 'usd', undefined],
  ['0,500', 'usd', undefined],
  ['2,50', 'usd', undefined],
  ['0x10', 'tokens', undefined],
  ['$5', 'tokens', undefined],
  ['1.5', 'tokens', undefined],
  ['9'.repeat(20), 'tokens', undefined],
] as const)('reads %j in %s as %s', (text, unit, amount) => {
  expect(parseAmount(text, unit)).toBe(amount);
});

it('reads a count of tokens as it is printed', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1 }), (count) => {
      expect(parseAmount(count.toLocaleString('en'), 'tokens')).toBe(count);
    }),
    seeded,
  );
});

it.each([
  [0, true, '$0.00'],
  [0, false, 'unknown'],
  [0.004, true, '$0.0040'],
  [0.00001, true, 'under $0.0001'],
  [1.5, false, 'at least $1.50'],
])('words %s dollars (complete: %s) as %s', (known, isComplete, words) => {
  expect(describeKnown(known, isComplete, 'usd')).toBe(words);
});
