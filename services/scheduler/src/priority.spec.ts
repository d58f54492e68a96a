import { closeJob, floorAfterMs, jobs, maxPreemptions } from '@syrus/domain';
import { checkpoint } from '@syrus/domain/testing';
import { startSteeredScene } from './admission.fixture';

type Scene = Awaited<ReturnType<typeof startSteeredScene>>;

const cancel = (scene: Scene, jobId: string) =>
  scene.send(jobs, jobId, (job) => closeJob(job, 'cancelled'));

/** With one slot: the order in which they get it. */
async function turns(scene: Scene, jobIds: string[]): Promise<string[]> {
  const [holder] = await scene.running(...jobIds);
  if (!holder) return [];
  await cancel(scene, holder);
  return [holder, ...(await turns(scene, jobIds))];
}

describe('a freed slot', () => {
  it('goes to the most important, and among equals to the oldest', async () => {
    const scene = await startSteeredScene();
    await scene.setSlots(1);
    await scene.open('first', 'older', 'newer');
    await scene.openAs('low', 'low');
    await scene.openAs('high', 'high');
    const expected = ['first', 'high', 'older', 'newer', 'low'];
    expect(await turns(scene, expected.toSorted())).toEqual(expected);
  });

  it('goes to a long waiter every fifth time, whatever its priority', async () => {
    const scene = await startSteeredScene();
    await scene.setSlots(1);
    await scene.open('1');
    await scene.openAs('low', 'low');
    await scene.open('2', '3', '4', '5');
    await scene.elapse(floorAfterMs);
    const expected = ['1', '2', '3', '4', 'low', '5'];
    expect(await turns(scene, expected.toSorted())).toEqual(expected);
  });
});

describe('urgent work', () => {
  it('takes the slot of the least important, which names it and resumes from its checkpoint', async () => {
    const scene = await startSteeredScene({ SYRUS_RETRY_DELAYS_SECONDS: 'none' });
    await scene.openAs('low', 'low');
    await scene.open('medium');
    await scene.run('low');
    await scene.claim('low');
    await scene.openAs('urgent', 'urgent');
    await scene.roundAfter();
    expect(await scene.running('low', 'medium', 'urgent')).toEqual(['low', 'medium']);

    await scene.obeyStop('low', { checkpoint });
    expect(await scene.running('low', 'medium', 'urgent')).toEqual(['medium', 'urgent']);
    expect(await scene.wait('low')).toMatchObject({
      reason: 'preempted',
      message: 'It gave up its slot to JOB-3, which is urgent.',
    });

    await cancel(scene, 'urgent');
    expect(await scene.workflows('low')).toMatchObject([
      { checkpoint, steps: [{}, { runs: [{ state: 'failed' }, { state: 'queued' }] }] },
    ]);
  });

  it.each(['was made urgent', 'was unpaused'])(
    'gets the slot that was emptied for it, though it is old and only now %s',
    async (change) => {
      const scene = await startSteeredScene();
      await scene.setSlots(1);
      await scene.open('1', '2', '3', 'victim', 'job');
      for (const jobId of ['1', '2', '3']) await cancel(scene, jobId);
      if (change === 'was unpaused') {
        await scene.pause('job');
        await scene.setPriority('job', 'urgent');
      }
      await scene.elapse(floorAfterMs);
      await (change === 'was unpaused' ? scene.unpause('job') : scene.setPriority('job', 'urgent'));
      expect(await scene.running('victim', 'job')).toEqual(['job']);
    },
  );

  it('lets a long waiter have the fifth slot, once it has itself waited long', async () => {
    const scene = await startSteeredScene();
    await scene.setSlots(1);
    await scene.openAs('urgent', '1');
    await scene.open('medium');
    await scene.openAs('urgent', '2', '3', '4', '5');
    await scene.elapse(floorAfterMs);
    const expected = ['1', '2', '3', '4', 'medium', '5'];
    expect(await turns(scene, expected.toSorted())).toEqual(expected);
  });

  it('stops no Run on an executor that is under pressure, and so would not take it', async () => {
    const scene = await startSteeredScene();
    await scene.setSlots(3);
    await scene.open('older', 'newer');
    await scene.claim('older');
    await scene.claim('newer');
    await scene.openAs('urgent', 'urgent');
    await scene.advertise({ slots: 2, shortages: ['memory'] });
    await scene.roundAfter(5000);
    expect((await scene.workflowOf('newer')).stop).toBeUndefined();

    await scene.advertise({ slots: 2 });
    await scene.advertise({ id: 'idle', shortages: ['disk'] });
    await scene.roundAfter(5000);
    expect((await scene.workflowOf('newer')).stop).toMatchObject({ code: 'preempted' });
  });

  it('preempts no other urgent work, and high priority preempts nothing', async () => {
    const scene = await startSteeredScene();
    await scene.setSlots(1);
    await scene.openAs('low', 'first');
    await scene.openAs('high', 'high');
    await scene.setPriority('first', 'urgent');
    await scene.openAs('urgent', 'second');
    await scene.roundAfter();
    expect(await scene.running('first', 'high', 'second')).toEqual(['first']);
    expect((await scene.intentOf('first')).unit?.preemptionCount).toBe(0);
  });

  it('leaves a Unit to finish that has been preempted too often', async () => {
    const scene = await startSteeredScene();
    await scene.setSlots(1);
    await scene.open('victim');
    for (let count = 0; count < maxPreemptions; count++) {
      await scene.openAs('urgent', `urgent${count}`);
      expect(await scene.running('victim')).toEqual([]);
      await cancel(scene, `urgent${count}`);
    }
    await scene.openAs('urgent', 'last');
    expect(await scene.running('victim', 'last')).toEqual(['victim']);
  });

  it('stops one Run when every executor is full, however often it is looked at', async () => {
    const scene = await startSteeredScene();
    await scene.setSlots(3);
    await scene.advertise({ slots: 2 });
    await scene.open('older', 'newer');
    await scene.claim('older');
    await scene.claim('newer');
    await scene.openAs('urgent', 'urgent');
    await scene.roundAfter(5000);
    await scene.roundAfter(5000);
    expect((await scene.workflowOf('older')).stop).toBeUndefined();
    expect((await scene.workflowOf('newer')).stop).toMatchObject({ code: 'preempted' });

    await scene.obeyStop('newer');
    await scene.roundAfter(5000);
    expect((await scene.workflowOf('older')).stop).toBeUndefined();
    const [next] = await scene.instance.ports.readModels.runs.queuedIn(['app'], 1);
    expect(next.subjectId).toBe('urgent');
  });
});
