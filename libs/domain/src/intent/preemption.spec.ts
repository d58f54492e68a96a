import { priorities } from '@syrus/contracts';
import fc from 'fast-check';
import { sharesLock } from '../pool';
import { seeded } from '../story.fixture';
import type { Intent } from './intent';
import { running, waiting } from './intent.fixture';
import { type Holder, isLeaving, maxPreemptions, preemptionsFor } from './preemption';

const rarely = fc.nat(5).map((value) => value === 0);
const holderTraits = fc.record({
  priority: fc.constantFrom(...priorities),
  preemptionCount: fc.nat(maxPreemptions),
  lands: rarely,
  floor: rarely,
  cancelRequested: rarely,
});

function holderOf({ priority, preemptionCount, lands, floor, cancelRequested }, index): Holder {
  const { order, unit } = running.state;
  const [intentId, locks] = [`holder${index}`, [`branch${index}`]];
  return {
    intent: {
      ...running.state,
      intentId,
      cancelRequested,
      order: { ...order, priority, lands },
      unit: { ...unit!, preemptionCount },
    },
    grant: {
      repositoryId: 'app',
      intentId,
      grantId: unit!.grantId,
      locks,
      slots: 0,
      floor,
      grantedAt: new Date(index).toISOString(),
    },
  };
}

it('preempts only what may be, no more than is needed, and never the same room twice', () => {
  const scenes = fc.record({
    holders: fc.array(holderTraits, { maxLength: 5 }).map((all) => all.map(holderOf)),
    branches: fc.uniqueArray(fc.nat(12), { maxLength: 4 }),
    freeSlots: fc.integer({ min: -1, max: 2 }),
  });
  let victimCount = 0;
  fc.assert(
    fc.property(scenes, ({ holders, branches, freeSlots }) => {
      const slots = Math.max(1, holders.length + freeSlots);
      const urgent = branches.map((branch): Intent => {
        return { ...waiting.state, intentId: `urgent${branch}`, locks: [`branch${branch}`] };
      });
      const preemptions = preemptionsFor(urgent, holders, slots);
      const victims = holders.filter(({ intent }) => preemptions.some((p) => p.victim === intent));
      victimCount += victims.length;

      expect(victims).toHaveLength(preemptions.length);
      for (const { intent, grant } of victims) {
        expect(intent.order.priority).not.toBe('urgent');
        expect([intent.order.lands, grant.floor, intent.cancelRequested]).not.toContain(true);
        expect(intent.unit!.preemptionCount).toBeLessThan(maxPreemptions);
      }
      const forSlots = victims.filter(({ grant }) => !urgent.some((u) => sharesLock(grant, u)));
      const excess = holders.filter((each) => !isLeaving(each)).length + urgent.length - slots;
      expect(forSlots.length).toBeLessThanOrEqual(Math.max(0, excess));

      for (const { intent } of victims) intent.unit!.stop = {} as never;
      expect(preemptionsFor(urgent, holders, slots)).toEqual([]);
    }),
    { ...seeded, numRuns: 500 },
  );
  expect(victimCount).toBeGreaterThan(50);
});
