import type { CheckName } from '@syrus/contracts';
import type { Check } from './check';
import { closedJob } from './closed-job';
import { eligibleWork } from './eligible-work';
import { staleRun } from './stale-run';
import { terminalWorkflow } from './terminal-workflow';
import { unclaimedRun } from './unclaimed-run';
import { unstartedWorkflow } from './unstarted-workflow';

/** What these detect is a finding only once it has outlasted the grace period. */
export const surveyChecks = {
  'unclaimed-run': unclaimedRun,
  'unstarted-workflow': unstartedWorkflow,
  'terminal-workflow': terminalWorkflow,
  'closed-job': closedJob,
  'eligible-work': eligibleWork,
};

export const checks: Record<CheckName, Pick<Check, 'recheck'>> = {
  ...surveyChecks,
  'stale-run': staleRun,
};
