import { missedStarts } from '@syrus/domain';
import { driftCheck } from './check';

/** Wanted work that stalled on the way to its first Run, or to the first of a new attempt. */
export const unstartedWorkflow = driftCheck(
  async ({ situations }) => [
    ...(await situations.withoutLiveIntent()),
    ...(await situations.admitted()),
  ],
  missedStarts,
);
