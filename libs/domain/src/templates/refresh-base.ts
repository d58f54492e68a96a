import type { Template } from '@syrus/contracts';
import { attempt, gradeLoop, sequence, step } from './nodes';

export const refreshBase: Template = {
  root: attempt(
    sequence(
      step('auto_rebase'),
      step('agent_rebase'),
      step('prepare'),
      gradeLoop('implement'),
      step('summarize'),
      step('pr_open'),
    ),
    { no_changes: step('report_no_changes') },
  ),
};
