import { floorAfterMs, intents, recordIntent, recheckMs } from '@syrus/domain';
import { order, registration } from '@syrus/domain/testing';
import { startSteeredScene } from './admission.fixture';

describe('host pressure', () => {
  it('holds agents and graders, with a reason and a next check, until it eases', async () => {
    const scene = await startSteeredScene();
    await scene.advertise({ shortages: ['memory'] });
    await scene.open('a', 'b');
    expect(await scene.running('a', 'b')).toEqual([]);
    const wait = (await scene.wait('a'))!;
    expect([wait.reason, wait.message]).toEqual(['admission', expect.stringMatching(/of memory/)]);
    const untilCheckMs = Date.parse(wait.nextCheckAt!) - scene.instance.clock.now().getTime();
    expect(untilCheckMs > 0 && untilCheckMs <= recheckMs).toBe(true);

    await scene.advertise();
    await scene.roundAfter();
    expect(await scene.running('a', 'b')).toEqual(['a', 'b']);
  });

  it('holds nothing while one executor that fits is free of it', async () => {
    const scene = await startSteeredScene();
    await scene.advertise({ shortages: ['CPU'] });
    await scene.advertise({ id: 'spare' });
    await scene.open('job');
    expect(await scene.running('job')).toEqual(['job']);
  });

  it('does not hold a bookkeeping Step', async () => {
    const scene = await startSteeredScene();
    await scene.open('job');
    while ((await scene.workflowOf('job')).steps.at(-1)!.kind !== 'pr_open') await scene.run('job');
    await scene.run('job', 'forge_unavailable');
    await scene.advertise({ shortages: ['disk'] });
    await scene.open('heavy');
    await scene.elapse(60_000);
    expect(await scene.running('job', 'heavy')).toEqual(['job']);
  });

  it("does not hold landing's progress floor, which is one landing", async () => {
    const scene = await startSteeredScene();
    await scene.advertise({ shortages: ['CPU'] });
    await scene.open('job');
    for (const id of ['landing', 'second']) {
      const landing = { ...order, branch: id, jobIds: [], lands: true };
      await scene.send(intents, id, (none) => recordIntent(none, id, landing));
    }
    expect((await scene.grants()).map(({ intentId }) => intentId)).toEqual(['landing']);
  });

  it('that never eases still lets work through, one Workflow at a time', async () => {
    const scene = await startSteeredScene();
    await scene.advertise({ shortages: ['CPU'] });
    await scene.open('a', 'b');
    await scene.roundAfter(floorAfterMs - 1000);
    expect(await scene.running('a', 'b')).toEqual([]);
    await scene.roundAfter(1000);
    await scene.roundAfter(floorAfterMs);
    expect(await scene.running('a', 'b')).toEqual(['a']);
    await scene.run('a', 'config_invalid');
    expect(await scene.running('a', 'b')).toEqual(['b']);
  });
});

it('caps high-cost Workflows over all repositories, which take turns', async () => {
  const scene = await startSteeredScene({ SYRUS_MAX_HIGH_COST_WORKFLOWS: '1' });
  const description = { ...registration.description, fullName: 'maintainer/other' };
  await scene.instance.register({ repositoryId: 'other', externalId: '2', description });
  await scene.open('a', 'b', 'c');
  await scene.instance.openJob('x', { repositoryId: 'other' });
  await scene.rest();
  expect((await scene.wait('x'))?.message).toMatch(/limit of 1/);

  for (const jobId of ['a', 'b', 'x', 'c']) {
    expect(await scene.running('a', 'b', 'c', 'x')).toEqual([jobId]);
    scene.instance.clock.advance(1);
    await scene.run(jobId, 'config_invalid');
  }
});

it('starves no repository when pressure and the cap hold together', async () => {
  const scene = await startSteeredScene({ SYRUS_MAX_HIGH_COST_WORKFLOWS: '1' });
  const description = { ...registration.description, fullName: 'maintainer/other' };
  await scene.instance.register({ repositoryId: 'other', externalId: '2', description });
  await scene.advertise({ shortages: ['CPU'] });
  await scene.open('a', 'b');
  await scene.instance.openJob('x', { repositoryId: 'other' });
  await scene.rest();

  for (const jobId of ['a', 'x', 'b']) {
    await scene.roundAfter(floorAfterMs);
    expect(await scene.running('a', 'b', 'x')).toEqual([jobId]);
    await scene.run(jobId, 'config_invalid');
  }
});
