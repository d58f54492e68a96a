import {
  addSchedule,
  changeSchedule,
  closeJob,
  jobs,
  type NewSchedule,
  pauseSchedule,
  removeRepository,
  removeSchedule,
  repositories,
  type Schedule,
  scheduleIdOf,
  schedules,
  unpauseSchedule,
} from '@syrus/domain';
import { newSchedule } from '@syrus/domain/testing';
import { startInstance } from '@syrus/projections/testing';
import { fireDueSchedules } from './fire-schedules';

const hourMs = 3_600_000;
const id = scheduleIdOf('tidy');
const timing = { cron: '0 * * * *', timeZone: 'UTC' };

async function startScene(change: Partial<NewSchedule> = {}) {
  const instance = await startInstance();
  const { ports, clock, send } = instance;
  const command = (decide: (schedule: Schedule, now: Date) => any) =>
    send(schedules, id, (schedule) => decide(schedule, clock.now()));
  const add = (more: Partial<NewSchedule> = change) =>
    command((known, now) => addSchedule(known, { ...newSchedule, timing, ...more }, now));
  const allJobs = async () => {
    await ports.readModels.catchUp();
    return (await ports.readModels.jobs.list({})).reverse();
  };
  await instance.register();
  await add();
  return {
    ...instance,
    command,
    add,
    allJobs,
    schedule: () => ports.streams.load(schedules, id),
    /** Lets time pass and replicas look at once, then gives the state of each Job. */
    async after(durationMs: number, replicas = 1) {
      clock.advance(durationMs);
      await ports.readModels.catchUp();
      const { signal } = new AbortController();
      await Promise.all(Array.from({ length: replicas }, () => fireDueSchedules(ports, signal)));
      return (await allJobs()).map((job) => job.closureReason ?? 'open');
    },
  };
}

it("opens a Job at the tick, on the schedule's branch, for whoever scheduled it", async () => {
  const scene = await startScene({ task: { ...newSchedule.task, ownerId: 'ada' } });
  const waitMs = Date.parse((await scene.schedule()).nextAt!) - scene.clock.now().getTime();
  expect(await scene.after(waitMs - 1)).toEqual([]);
  expect(await scene.after(1)).toEqual(['open']);
  expect((await scene.allJobs())[0]).toMatchObject({
    branch: 'syrus/scheduled-tidy-1',
    ownerId: 'ada',
    request: newSchedule.task.request,
    work: [{ trigger: 'initial' }],
  });
});

it.each([
  ['skip', ['open']],
  ['pile', ['open', 'open']],
  ['replace', ['cancelled', 'open']],
] as const)('applies %s once to an open Job, with three replicas', async (overlap, states) => {
  const scene = await startScene({ overlap });
  expect(await scene.after(hourMs, 3)).toEqual(['open']);
  expect(await scene.after(hourMs, 3)).toEqual(states);
  expect(scene.logLines.join()).not.toContain('failed');
});

it('does not make up for a skipped tick when the last Job closes', async () => {
  const scene = await startScene();
  await scene.after(hourMs);
  await scene.after(hourMs);
  const { lastJobId, lastTick } = await scene.schedule();
  expect(lastTick?.skipped).toBe('last_job_open');
  await scene.send(jobs, lastJobId!, (job) => closeJob(job, 'pr_merged'));
  expect(await scene.after(0)).toEqual(['pr_merged']);
  expect(await scene.after(hourMs)).toEqual(['pr_merged', 'open']);
});

it('fires once for a week of missed ticks', async () => {
  const scene = await startScene({ overlap: 'pile' });
  expect(await scene.after(168 * hourMs)).toEqual(['open']);
  expect(await scene.after(0)).toEqual(['open']);
  expect(await scene.after(hourMs)).toEqual(['open', 'open']);
});

// The tick, the cancellation, the number, the Job, and the note that it exists.
it.each([1, 2, 3, 4, 5])('finishes a tick that was cut off at append %i', async (cutAt) => {
  const scene = await startScene({ overlap: 'replace' });
  await scene.after(hourMs);
  const { store } = scene.ports;
  const append = store.append.bind(store);
  let appends = 0;
  jest
    .spyOn(store, 'append')
    .mockImplementation((...args) =>
      ++appends === cutAt ? Promise.reject(new Error('Cut off.')) : append(...args),
    );
  await scene.after(hourMs);
  expect(scene.logLines.join()).toContain('Firing the schedule tidy failed.');
  expect(await scene.after(0)).toEqual(['cancelled', 'open']);
  expect(await scene.ports.readModels.schedules.due(scene.clock.now())).toEqual([]);
});

it('drops the cron ticks of a pause', async () => {
  const scene = await startScene();
  await scene.command(pauseSchedule);
  expect(await scene.after(3 * hourMs)).toEqual([]);
  await scene.command(unpauseSchedule);
  expect(await scene.after(0)).toEqual([]);
  expect(await scene.after(hourMs)).toEqual(['open']);
});

it('fires a one-shot once, even if its time fell in a pause', async () => {
  const scene = await startScene({ overlap: 'pile' });
  const at = new Date(scene.clock.now().getTime() + hourMs).toISOString();
  await scene.command((schedule, now) => changeSchedule(schedule, { at }, now));
  await scene.command(pauseSchedule);
  expect(await scene.after(2 * hourMs)).toEqual([]);
  await scene.command(unpauseSchedule);
  expect(await scene.after(0)).toEqual(['open']);
  expect(await scene.after(9000 * hourMs)).toEqual(['open']);
});

it('keeps a due tick through a change of prompt, and fires the new prompt', async () => {
  const scene = await startScene();
  const request = { ...newSchedule.task.request, title: 'Sweep' };
  scene.clock.advance(hourMs);
  await scene.command((schedule, now) => changeSchedule(schedule, { request }, now));
  await scene.after(0);
  expect(await scene.allJobs()).toMatchObject([{ request }]);
});

it('stops when it is removed, and gives a name that is used again new Jobs', async () => {
  const scene = await startScene();
  await scene.after(hourMs);
  await scene.command(removeSchedule);
  expect(await scene.after(hourMs)).toEqual(['open']);
  await scene.add();
  expect(await scene.after(hourMs)).toEqual(['open', 'open']);
});

it('skips its ticks while the repository is removed', async () => {
  const scene = await startScene();
  await scene.send(repositories, 'app', removeRepository);
  expect(await scene.after(hourMs)).toEqual([]);
  await scene.register();
  expect(await scene.after(hourMs)).toEqual(['open']);
});
