import { type Problem, type ProblemCode, problemOf } from '@syrus/contracts';
import { endRun, jobName, type RunOutcome, type Workflow } from '@syrus/domain';
import { inSpan, markFailed } from '@syrus/service-kit';
import { usableAgent } from '../agent/choose-agent';
import type { Host } from '../host';
import { handlerFor } from '../steps';
import { openBranch } from '../workspace/source';
import { type TreeState, Workbench } from '../workspace/workbench';
import type { ActiveRun } from './active-run';
import type { StepContext } from './context';
import { loadCredentials } from './credentials';

const expectedStops: ProblemCode[] = [
  'worker_stopped',
  'paused',
  'preempted',
  'dependency_unmet',
  'provider_held',
  'budget_reached',
];

/** Does the Run's Step and records its end. Returns the Workflow, unless the Run was superseded. */
export function executeRun(
  host: Host,
  run: ActiveRun,
  tree: TreeState,
): Promise<Workflow | undefined> {
  const attributes = { 'syrus.job': jobName(run.job), 'syrus.run_id': run.id };
  return inSpan(`step ${run.step.kind}`, run.job.jobId, attributes, async (span) => {
    const startedMs = performance.now();
    const outcome = await attempt(host, run, tree);
    const durationMs = Math.round(performance.now() - startedMs);
    const ending = run.interruption === 'superseded' ? { state: 'cancelled' as const } : outcome;
    if (ending.state === 'failed') markFailed(span, ending.problem.code);
    host.metrics.count(run, ending, durationMs);
    host.ports.log.debug(
      { correlationId: run.job.jobId, runId: run.id, durationMs },
      `${jobName(run.job)}: ${run.step.kind} ${ending.state}.`,
    );
    return ending.state === 'cancelled' ? undefined : run.workflow;
  });
}

async function attempt(host: Host, run: ActiveRun, tree: TreeState): Promise<RunOutcome> {
  let context: StepContext | undefined;
  let outcome: RunOutcome;
  try {
    context = await contextOf(host, run, tree);
    outcome = { state: await handlerFor(run.step.kind)(context) };
  } catch (error) {
    const stop = run.interruption === 'superseded' ? undefined : run.interruption;
    const problem = stop ?? run.redactor.redactProblem(problemOf(error));
    outcome = { state: 'failed', problem };
  }

  try {
    await finish(host, run, outcome, context);
  } catch (error) {
    if (run.interruption !== 'superseded') throw error;
  }
  return outcome;
}

async function contextOf(host: Host, run: ActiveRun, tree: TreeState): Promise<StepContext> {
  run.signal.throwIfAborted();
  const credentials = await loadCredentials(host, run);
  // Before the source is pinned, so that work which waits for an agent starts from a fresh base.
  if (!run.workflow.source) await usableAgent(host, run.repository);
  const branch = await openBranch(host, run, credentials.remote);
  const workbench = new Workbench({ host, run, credentials, branch }, tree);
  return { host, run, credentials, branch, workbench };
}

async function finish(
  host: Host,
  run: ActiveRun,
  outcome: RunOutcome,
  context: StepContext | undefined,
): Promise<void> {
  if (run.interruption === 'superseded') return void (await run.log.seal());
  if (outcome.state === 'failed') await run.log.note(describe(outcome.problem));
  const report = {
    ...run.report,
    headSha: context?.branch.head,
    treeSha: context?.branch.tree,
    outputHash: await run.log.seal(),
  };
  const checkpoint = context?.branch.newCheckpoint;
  const nextClaimant = host.isDraining ? undefined : host.claimant;
  const onlyBookkeeping = host.advertiser.isUnderPressure && !run.workflow.order.lands;
  run.isEnding = true;
  await run.command((workflow) =>
    endRun(workflow, { runId: run.id, outcome, report, checkpoint, nextClaimant, onlyBookkeeping }),
  );

  const { problem } = run.workflow.ending ?? {};
  if (!problem || expectedStops.includes(problem.code)) return;
  host.ports.log.warn(
    { correlationId: run.job.jobId, runId: run.id, code: problem.code },
    `${jobName(run.job)} stopped at ${run.step.kind}. ${describe(problem)}`,
  );
}

function describe({ message, fix }: Problem): string {
  return fix ? `${message} ${fix}` : message;
}
