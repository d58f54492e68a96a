import type { RequestedMode } from '@syrus/contracts';
import { intents, latestRun } from '@syrus/domain';
import { confirmRetries, planRetries } from '@syrus/projections';
import type { Environment } from '@syrus/service-kit';
import { startScene } from './scheduler.fixture';

const cause = { actor: 'user:admin', correlationId: 'test' } as const;

export async function startRetryScene(env?: Environment) {
  const scene = await startScene(env);
  const { ports } = scene.instance;
  const plan = (mode: RequestedMode, ...jobIds: string[]) =>
    planRetries(ports, { jobIds, mode, reason: 'It is time.', by: 'admin' });
  const confirm = async (planned: Awaited<ReturnType<typeof plan>>) => {
    await confirmRetries(ports, planned, cause);
    await scene.rest();
  };
  const lastWorkflow = async (jobId: string) => (await scene.workflows(jobId)).at(-1)!;
  return {
    ...scene,
    plan,
    confirm,
    lastWorkflow,
    /** Returns the mode that each Job got. */
    async retry(mode: RequestedMode, ...jobIds: string[]) {
      const planned = await plan(mode, ...jobIds);
      await confirm(planned);
      return planned.items.map((item) => item.mode);
    },
    intent: async (jobId: string) =>
      ports.streams.load(intents, (await lastWorkflow(jobId)).intentId),
    /** Such as `grade:queued`. */
    async lastStep(jobId: string) {
      const step = (await lastWorkflow(jobId)).steps.at(-1)!;
      return `${step.repairsStepId ? 'repair' : step.kind}:${latestRun(step).state}`;
    },
    async pass(jobId: string, stepCount: number) {
      for (let step = 0; step < stepCount; step++) await scene.run(jobId);
    },
    async eventsOf(type: string) {
      const log = await scene.instance.wholeLog();
      return log.filter((record) => record.type === type);
    },
  };
}
