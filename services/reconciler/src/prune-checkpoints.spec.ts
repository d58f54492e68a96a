import type { Checkpoint } from '@syrus/contracts';
import {
  closeJob,
  createWorkflow,
  endWork,
  jobs,
  noteWorkStarted,
  orderFor,
  reopenJob,
  templates,
  workflows,
} from '@syrus/domain';
import { sha } from '@syrus/domain/testing';
import { decodeEvent } from '@syrus/event-store';
import { startInstance } from '@syrus/projections/testing';
import type { Environment } from '@syrus/service-kit';
import { BlobNotFound, blobText } from '@syrus/storage';
import { Reconciler } from './reconciler';

const dayMs = 86_400_000;

async function startScene(env?: Environment) {
  const instance = await startInstance(env);
  const { ports, clock, send } = instance;
  const hashes = new Map<string, string>();
  const job = (jobId: string) => ports.streams.load(jobs, jobId);

  /** Does the Job's work, and saves each text as a checkpoint. */
  async function work(jobId: string, ...texts: string[]) {
    await instance.openJob(jobId);
    const [pending] = (await job(jobId)).work;
    const { intentId } = pending;
    const order = orderFor(await job(jobId), pending);
    const created = { workflowId: intentId, intentId, order, template: templates.initial };
    await send(jobs, jobId, (state) => noteWorkStarted(state, intentId));
    await send(workflows, intentId, (none) => createWorkflow(none, created));
    let checkpoint: Checkpoint | undefined;
    for (const text of texts) {
      checkpoint = { commitsBlob: await ports.blobs.put(text), headSha: sha('a') };
      hashes.set(text, checkpoint.commitsBlob);
      await instance.claim(intentId);
      await instance.endRun(intentId, undefined, { checkpoint });
    }
    await send(jobs, jobId, (state) => endWork(state, { intentId, outcome: 'failed', checkpoint }));
  }

  const textOrNone = (hash: string) =>
    blobText(ports.blobs, hash).catch((error) => {
      if (error instanceof BlobNotFound) return [];
      throw error;
    });
  return {
    ...instance,
    job,
    work,
    hashes,
    close: (jobId: string) => send(jobs, jobId, (state) => closeJob(state, 'cancelled')),
    reopen: (jobId: string) => send(jobs, jobId, (state) => reopenJob(state, 'operator')),
    /** Gives the checkpoints that are left. */
    async pruneAfter(durationMs: number) {
      clock.advance(durationMs);
      await new Reconciler(ports).prune();
      return (await Promise.all([...hashes.values()].map(textOrNone))).flat();
    },
    prunings: async () =>
      (await instance.wholeLog())
        .map((record) => decodeEvent(record))
        .flatMap(({ type, data }) => (type === 'job.checkpoints_pruned' ? [data.blobs] : [])),
  };
}

it("deletes a Job's checkpoints 30 days after it closed, and names them in one event", async () => {
  const { work, close, pruneAfter, prunings, hashes } = await startScene();
  await work('a', 'first', 'second');
  expect(await pruneAfter(365 * dayMs)).toEqual(['first', 'second']);
  await close('a');
  expect(await pruneAfter(30 * dayMs - 1)).toEqual(['first', 'second']);
  expect(await pruneAfter(1)).toEqual([]);
  await pruneAfter(60 * dayMs);
  expect(await prunings()).toEqual([[...hashes.values()].sort()]);
});

it('keeps a shared blob until the last of its Jobs is pruned', async () => {
  const { work, close, pruneAfter, prunings, hashes } = await startScene();
  await work('a', 'own', 'shared');
  await work('b', 'shared');
  await close('a');
  expect(await pruneAfter(30 * dayMs)).toEqual(['shared']);
  await close('b');
  expect(await pruneAfter(29 * dayMs)).toEqual(['shared']);
  expect(await pruneAfter(dayMs)).toEqual([]);
  expect(await prunings()).toEqual([[hashes.get('own')], [hashes.get('shared')]]);
});

it('keeps a blob that was just written again, though no event names its new user yet', async () => {
  const { ports, clock, work, close, pruneAfter } = await startScene();
  await work('a', 'same');
  await close('a');
  clock.advance(30 * dayMs);
  await ports.blobs.put('same');
  expect(await pruneAfter(1000)).toEqual(['same']);
  await work('b', 'same');
  expect(await pruneAfter(60 * dayMs)).toEqual(['same']);
});

it('keeps those of a Job that is reopened in the middle of the round', async () => {
  const { ports, work, close, reopen, pruneAfter, prunings, hashes } = await startScene();
  await work('a', 'saved');
  await close('a');
  jest.spyOn(ports.readModels.checkpoints, 'blobsOf').mockImplementationOnce(async () => {
    await reopen('a');
    return [...hashes.values()];
  });
  expect(await pruneAfter(30 * dayMs)).toEqual(['saved']);
  expect(await prunings()).toEqual([]);
});

it('has a Job that is reopened afterwards start from no checkpoint, and keep its new ones', async () => {
  const { clock, job, work, close, reopen, pruneAfter } = await startScene();
  await work('a', 'saved');
  await close('a');
  await pruneAfter(30 * dayMs);
  const reopened = (await reopen('a')).state!;
  expect(orderFor(reopened, reopened.work[0]).startFrom).toBeUndefined();
  expect(reopened.checkpointPrunedAt).toBe(clock.now().toISOString());

  await work('a', 'saved');
  expect((await job('a')).checkpointPrunedAt).toBeUndefined();
  expect(await pruneAfter(60 * dayMs)).toEqual(['saved']);
  await close('a');
  expect(await pruneAfter(30 * dayMs)).toEqual([]);
});

it('finishes a deletion that was cut short, after the time that is set', async () => {
  const scene = await startScene({ SYRUS_KEEP_CHECKPOINTS_DAYS: '1' });
  await scene.work('a', 'saved');
  await scene.close('a');
  jest.spyOn(scene.ports.blobs, 'deleteIfIdle').mockRejectedValueOnce(new Error('It broke.'));
  expect(await scene.pruneAfter(dayMs)).toEqual(['saved']);
  expect(await scene.pruneAfter(dayMs)).toEqual([]);
  expect(await scene.prunings()).toHaveLength(1);
});
