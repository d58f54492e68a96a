import type { CheckName, Diagnosis, LifecycleState, Problem } from '@syrus/contracts';
import { derivedId, type Run, runsOf, workflows } from '@syrus/domain';
import type { RunRow, ServicePorts } from '@syrus/projections';

/** A plan to fail the Run with that Problem. */
export function runDiagnosis(check: CheckName, run: RunRow, problem: Problem): Diagnosis {
  const { id: runId, workflowId, intentId, repositoryId, subjectId: jobId } = run;
  const findingId = derivedId('finding', problem.code, runId);
  const about = { repositoryId, jobId, intentId, workflowId, runId };
  return { findingId, check, problem, repair: 'fail_run', ...about };
}

export async function runIfStill(
  { streams }: ServicePorts,
  { workflowId = '', runId }: Diagnosis,
  state: LifecycleState,
): Promise<Run | undefined> {
  const workflow = await streams.load(workflows, workflowId);
  return runsOf(workflow).find((run) => run.id === runId && run.state === state);
}
