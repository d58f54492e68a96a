import { stepKinds, stepKindsOf, templates } from '@syrus/domain';
import type { StepHandler } from '../run/context';
import { agentRebase } from './agent-rebase';
import { autoRebase } from './auto-rebase';
import { grade } from './grade';
import { implement } from './implement';
import { manual } from './manual';
import { prOpen } from './pr-open';
import { prepare } from './prepare';
import { reportNoChanges } from './report-no-changes';
import { summarize } from './summarize';
import { testPlan } from './test-plan';

const handlers: Record<string, StepHandler> = {
  agent_rebase: agentRebase,
  auto_rebase: autoRebase,
  grade,
  implement,
  manual,
  pr_open: prOpen,
  prepare,
  report_no_changes: reportNoChanges,
  summarize,
  test_plan: testPlan,
};

export function handlerFor(kind: string): StepHandler {
  const handler = stepKinds[kind] && handlers[kind];
  if (!handler) throw new Error(`The Step kind "${kind}" has no handler or no row in stepKinds.`);
  return handler;
}

export function checkStepHandlers(): void {
  for (const { root } of Object.values(templates)) stepKindsOf(root).forEach(handlerFor);
}
