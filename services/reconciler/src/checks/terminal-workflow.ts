import { leakedGrants, missedEndings } from '@syrus/domain';
import { driftCheck } from './check';

/** Work that has ended, and that its Unit, its Job or its pool still holds on to. */
export const terminalWorkflow = driftCheck(
  async ({ situations }) => [
    ...(await situations.admitted()),
    ...(await situations.withoutLiveIntent()),
    ...(await situations.withdrawn()),
  ],
  (situation) => [...missedEndings(situation), ...leakedGrants(situation)],
);
