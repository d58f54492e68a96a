import { closeJob, jobs, runsOf } from '@syrus/domain';
import { checkpoint } from '@syrus/domain/testing';
import { type Scope, startSteeredScene } from './admission.fixture';

const noRetries = { SYRUS_RETRY_DELAYS_SECONDS: 'none', SYRUS_WORKER_RETRIES: '0' };

describe.each<[Scope, string]>([
  ['job', 'job unpause JOB-1'],
  ['repository', 'repo unpause maintainer/app'],
  ['instance', 'unpause'],
])('a paused %s', (scope, command) => {
  it('stops a running Step, and resumes it from its checkpoint only when unpaused', async () => {
    const scene = await startSteeredScene(noRetries);
    await scene.open('job');
    await scene.run('job');
    await scene.claim('job');
    await scene.pause(scope);
    expect(await scene.grants()).toHaveLength(1);
    await scene.obeyStop('job', { checkpoint });

    await scene.restart();
    await scene.elapse(7 * 86_400_000);
    await scene.roundAfter();
    expect(await scene.grants()).toEqual([]);
    expect(await scene.wait('job')).toMatchObject({
      reason: 'manual',
      fix: `Run \`syrus ${command}\`.`,
      nextCheckAt: null,
    });

    await scene.unpause(scope);
    const [workflow, ...others] = await scene.workflows('job');
    expect([workflow.checkpoint, others]).toEqual([checkpoint, []]);
    expect(workflow.steps.map(({ kind, runs }) => [kind, runs.map(({ state }) => state)])).toEqual([
      ['prepare', ['succeeded']],
      ['implement', ['failed', 'queued']],
    ]);
  });

  it('holds a retry that falls due', async () => {
    const scene = await startSteeredScene();
    await scene.open('job');
    await scene.run('job', 'prepare_failed');
    await scene.pause(scope);
    await scene.elapse(3_600_000);
    expect(await scene.running('job')).toEqual([]);
    await scene.unpause(scope);
    expect(await scene.running('job')).toEqual(['job']);
  });
});

it("gives a paused Job's slot to the next, and takes its Run out of the queue", async () => {
  const scene = await startSteeredScene();
  await scene.setSlots(1);
  await scene.open('job', 'next');
  await scene.pause('job');
  expect(await scene.running('job', 'next')).toEqual(['next']);
  expect(await scene.instance.ports.readModels.runs.count('queued')).toBe(1);
});

it('holds new Jobs, and keeps a narrow pause when a wide one ends', async () => {
  const scene = await startSteeredScene();
  await scene.pause('instance');
  await scene.pause('repository');
  await scene.open('job', 'other');
  await scene.pause('job');
  await scene.unpause('instance');
  expect(await scene.running('job', 'other')).toEqual([]);
  await scene.unpause('repository');
  expect(await scene.running('job', 'other')).toEqual(['other']);
});

it('starts no further Step if the Run ends well before its executor sees the pause', async () => {
  const scene = await startSteeredScene();
  await scene.open('job');
  await scene.claim('job');
  await scene.pause('job');
  await scene.instance.endRun((await scene.workflowOf('job')).workflowId);
  await scene.rest();
  expect(await scene.grants()).toEqual([]);

  await scene.unpause('job');
  const { steps } = await scene.workflowOf('job');
  expect(steps.map(({ kind, runs }) => [kind, runs.at(-1)!.state])).toEqual([
    ['prepare', 'succeeded'],
    ['implement', 'queued'],
  ]);
});

it('keeps the pause when the executor dies instead of stopping', async () => {
  const scene = await startSteeredScene();
  await scene.open('job');
  await scene.claim('job');
  await scene.pause('job');
  await scene.instance.endRun((await scene.workflowOf('job')).workflowId, 'worker_died');
  await scene.rest();
  expect([await scene.grants(), (await scene.wait('job'))?.reason]).toEqual([[], 'manual']);
});

it('resumes once if the pause ends before the Run has stopped', async () => {
  const scene = await startSteeredScene(noRetries);
  await scene.open('job');
  await scene.claim('job');
  await scene.pause('job');
  await scene.unpause('job');
  await scene.obeyStop('job');
  const runs = runsOf(await scene.workflowOf('job'));
  expect(runs.map(({ state }) => state)).toEqual(['failed', 'queued']);
});

it('lets a paused Job be cancelled', async () => {
  const scene = await startSteeredScene();
  await scene.open('job');
  await scene.pause('job');
  await scene.send(jobs, 'job', (job) => closeJob(job, 'cancelled'));
  expect([(await scene.job('job')).work, await scene.grants()]).toEqual([[], []]);
});

it('does nothing more when the events of pauses and priorities come again, backwards', async () => {
  const scene = await startSteeredScene();
  await scene.open('job', 'second', 'third');
  for (const scope of ['job', 'repository', 'instance'] as const) {
    await scene.pause(scope);
    await scene.unpause(scope);
  }
  await scene.setPriority('third', 'urgent');
  await scene.setPriority('third', 'low');
  const log = await scene.instance.wholeLog();

  for (const event of (await scene.itsEvents()).toReversed()) await scene.deliver(event);
  expect((await scene.instance.wholeLog()).slice(log.length)).toEqual([]);
});
