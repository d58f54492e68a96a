import fc from 'fast-check';
import { sha } from '../samples.fixture';
import { type BaseBranch, baseBranches } from './base-branch';
import { type BaseReading, observeBase } from './observation';

const reading = fc.record({
  branch: fc.constantFrom('main', 'main', 'main', 'trunk'),
  sha: fc.constantFrom(sha('a'), sha('b')),
  checks: fc.array(
    fc.record({
      name: fc.constantFrom('lint', 'test', ' test\n'),
      state: fc.constantFrom('pending', 'passed', 'failed', 'neutral', 'cancelled'),
    }),
    { maxLength: 3 },
  ),
}) as fc.Arbitrary<BaseReading>;

it('is red after any failure, recovers only on a pass or another branch, and repeats nothing', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(reading, fc.nat(400_000))), (readings) => {
      let base: BaseBranch = {};
      let nowMs = 0;
      for (const [read, afterMs] of readings) {
        const [before, now] = [base, new Date((nowMs += afterMs))];
        for (const event of observeBase(base, read, now))
          base = baseBranches.evolve(base, { ...event, time: now.toISOString() });
        const states = read.checks.map(({ state }) => state);
        if (states.includes('failed')) expect(base.breakage?.sha).toBe(read.sha);
        else if (!before.breakage || before.head?.branch !== read.branch)
          expect(base.breakage).toBeUndefined();
        else if (!states.includes('passed')) expect(base.breakage).toEqual(before.breakage);
        expect(observeBase(base, read, now)).toEqual([]);
      }
    }),
    { seed: 2, numRuns: 300 },
  );
});
