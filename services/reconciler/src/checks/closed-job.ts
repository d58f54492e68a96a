import { missedCancellations } from '@syrus/domain';
import { driftCheck } from './check';

/** Work that goes on after its Job has closed, or has withdrawn it. */
export const closedJob = driftCheck(async ({ situations, runs }) => {
  const active = [...(await runs.inState('queued')), ...(await runs.inState('running'))];
  return [
    ...(await situations.withdrawn()),
    ...(await situations.ofIntents(active.map(({ intentId }) => intentId))),
  ];
}, missedCancellations);
