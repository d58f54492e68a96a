import { resumeWorkflow, workflows } from '@syrus/domain';
import { advertiseExecutor, serviceCause } from '@syrus/service-kit';
import { refusal, startSceneWithJob } from '../api.fixture';
import { startWork } from '../jobs/work.fixture';

it('lists each pause once, with its note on one line and without secrets', async () => {
  const scene = await startSceneWithJob();
  await scene.call('POST', '/pause', { note: `Rotating\r\n${scene.token}` });
  await scene.call('POST', '/pause', { note: 'Again' });
  await scene.call('POST', '/repositories/Maintainer/Shop/pause');
  await scene.call('POST', '/jobs/1/pause', { note: ' ' });
  const pauses = await scene.get('/pauses');
  expect(pauses).toMatchObject([
    { scope: 'everything', by: 'admin', note: expect.stringMatching(/^Rotating \S+$/) },
    { scope: 'maintainer/shop', note: null },
    { scope: 'JOB-1', note: null },
  ]);
  expect(JSON.stringify(pauses)).not.toContain(scene.token);

  const { body: remaining } = await scene.call('POST', '/unpause');
  expect(remaining.map(({ scope }) => scope)).toEqual(['maintainer/shop', 'JOB-1']);
});

it('refuses an unknown priority, and a pause of a closed Job', async () => {
  const scene = await startSceneWithJob();
  const prioritise = (priority: string) => scene.call('PUT', '/jobs/1/priority', { priority });
  expect(await prioritise('soon')).toEqual(refusal(400, 'urgent, high, medium, low'));
  expect((await prioritise('low')).body.priority).toBe('low');
  await scene.call('POST', '/jobs/1/cancel');
  expect(await scene.call('POST', '/jobs/1/pause')).toEqual(refusal(409, 'closed'));
});

describe('why', () => {
  async function startAsking() {
    const scene = await startSceneWithJob();
    return { scene, why: () => scene.get('/jobs/1/why') };
  }

  it('follows a Job from its queue, through a back-off, to its end', async () => {
    const { scene, why } = await startAsking();
    expect((await why()).text).toMatch(/^JOB-1 has waited since .*a scheduler is running\.$/);
    const work = await startWork(scene);
    expect(await why()).toMatchObject({ text: expect.stringMatching(/prepare Step/), wait: null });

    await work.fail('prepare_failed');
    const { nextAttemptAt } = await scene.get('/jobs/1');
    expect(await why()).toMatchObject({
      text: expect.stringContaining(`It broke. It is tried again at ${nextAttemptAt}`),
      wait: { reason: 'retry', nextCheckAt: nextAttemptAt },
    });
    await scene.call('POST', '/jobs/1/cancel');
    expect((await why()).text).toMatch(/closed \(cancelled\).*waits for nothing/);
  });

  it('names the action that a failure needs from a person', async () => {
    const { scene, why } = await startAsking();
    await (await startWork(scene)).fail('config_invalid');
    expect(await why()).toMatchObject({
      text: expect.stringMatching(/It broke\. Run `syrus job retry JOB-1`/),
      wait: { reason: 'operator', nextCheckAt: null },
    });
  });

  it('keeps to two sentences, however long the Problem', async () => {
    const { scene, why } = await startAsking();
    const words = { message: 'It broke. Here is a trace.', fix: 'Mend it. Then retry.' };
    await (await startWork(scene)).fail('config_invalid', {}, words);
    expect(await why()).toMatchObject({
      text: expect.stringMatching(
        /: It broke \(more in `syrus job show JOB-1`\)\. Mend it; then retry\.$/,
      ),
      wait: words,
    });
  });

  it('says what keeps executors from a queued Run', async () => {
    const { scene, why } = await startAsking();
    await (await startWork(scene)).fail('worker_stopped');
    const workflowId = (await scene.get('/jobs/1')).workflows[0].id;
    const cause = serviceCause('scheduler', 'test');
    await scene.ports.streams.update(workflows, workflowId, cause, (all) => resumeWorkflow(all, 2));
    await scene.ports.readModels.catchUp();
    expect((await why()).wait.message).toBe('No executor is running.');

    const advert = { id: 'one', labels: [], slots: 1, defaultAgent: 'command', usableAgents: [] };
    await advertiseExecutor(scene.ports, { ...advert, shortages: ['memory', 'CPU'] });
    expect((await why()).wait.message).toMatch(/short of CPU and memory/);
    await advertiseExecutor(scene.ports, { ...advert, shortages: [] });
    expect((await why()).wait.message).toBe('Its prepare Step is queued for an executor.');
  });
});
