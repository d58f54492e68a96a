import { subjects } from '@syrus/contracts';
import {
  activeStep,
  admitUnit,
  claimRun,
  createWorkflow,
  defaultRetryPolicy,
  endRun,
  endWork,
  intents,
  jobs,
  latestRun,
  noteWorkStarted,
  orderFor,
  recordIntent,
  settleUnit,
  templates,
  workflows,
} from '@syrus/domain';
import type { Scene } from '../api.fixture';

const cause = { actor: 'service:test', correlationId: 'test' } as const;
const claimant = { executorId: 'executor', bootId: 'boot' };

/** Starts a Job's next work with the real deciders, and lets a test end its Runs one by one. */
export async function startWork({ ports }: Scene, number = 1) {
  const { streams, readModels } = ports;
  const job = (await readModels.jobs.numbered(number))!;
  const { intentId, trigger } = job.work[0];
  const order = orderFor(job, job.work[0]);
  await streams.execute(intents, intentId, cause, (none) => recordIntent(none, intentId, order));
  const admitted = await streams.update(intents, intentId, cause, (intent) =>
    admitUnit(intent, intent.unit!.grantId),
  );
  const workflowId = admitted.state.unit!.workflowId!;
  await streams.update(jobs, job.jobId, cause, (current) => noteWorkStarted(current, intentId));
  await streams.execute(workflows, workflowId, cause, (none) =>
    createWorkflow(none, { workflowId, intentId, order, template: templates[trigger] }),
  );
  const runId = async () => latestRun(activeStep(await streams.load(workflows, workflowId))!).id;
  const firstRunId = await runId();
  await streams.update(workflows, workflowId, cause, (workflow) =>
    claimRun(workflow, firstRunId, claimant),
  );
  await readModels.catchUp();

  async function print(sequence, text) {
    const id = await runId();
    await ports.output.write(id, { sequence, text });
    ports.broadcast.publish(subjects.runOutput, id);
  }

  async function end(outcome, report) {
    const command = { runId: await runId(), outcome, report, nextClaimant: claimant };
    const { state: workflow } = await streams.update(workflows, workflowId, cause, (current) =>
      endRun(current, command),
    );
    const { state } = await streams.update(intents, intentId, cause, (intent) =>
      settleUnit(intent, workflow, { now: ports.clock.now(), policy: defaultRetryPolicy }),
    );
    const { ending } = state;
    if (ending)
      await streams.update(jobs, job.jobId, cause, (current) =>
        endWork(current, { intentId, ...ending }),
      );
    await readModels.catchUp();
  }

  return {
    runId,
    print,
    pass: (report = {}) => end({ state: 'succeeded' }, report),
    fail: (code, report = {}, words = {}) =>
      end({ state: 'failed', problem: { code, message: 'It broke.', ...words } }, report),
  };
}

export function withheld(id, updatedAt = '2026-01-01T00:00:00Z') {
  return { id, updatedAt, author: 'stranger', url: `http://forge.test/comments/${id}` };
}
