import fc from 'fast-check';
import { diagnosis } from '../samples.fixture';
import { type Finding, findings, pursueFinding, repairWaitsMs, resolveFinding } from './finding';

it('is recorded once, and spends a bounded number of repairs each time its state appears', () => {
  const moves = fc.array(fc.oneof(fc.nat(30 * 60_000), fc.nat(1000), fc.constant('gone')), {
    minLength: 10,
    maxLength: 40,
  });
  fc.assert(
    fc.property(moves, (steps) => {
      let finding: Finding | undefined;
      let nowMs = 0;
      const types: string[] = [];
      for (const step of [0, ...steps]) {
        const now = new Date((nowMs += typeof step === 'number' ? step : 0));
        const events =
          step === 'gone' ? resolveFinding(finding!) : pursueFinding(finding, diagnosis, now);
        for (const event of events) {
          finding = findings.evolve(finding, { ...event, time: now.toISOString() });
          types.push(event.type.replace('finding.', ''));
        }
        if (step !== 'gone') expect(pursueFinding(finding, diagnosis, now)).toEqual([]);
      }
      const most = repairWaitsMs.length;
      const round = `((repair_started,){1,${most}}|(repair_started,){${most}}escalated,)`;
      expect(`${types},`).toMatch(new RegExp(`^recorded,(${round}resolved,)*${round}?$`));
    }),
    { seed: 4 },
  );
});
