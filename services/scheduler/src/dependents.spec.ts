import type { Dependency, JobPullRequest } from '@syrus/contracts';
import {
  intents,
  jobs,
  observeDependency,
  observePullRequest,
  reopenJob,
  setDependencies,
} from '@syrus/domain';
import { startScene } from './scheduler.fixture';

const on = (...jobIds: string[]): Dependency[] =>
  jobIds.map((jobId) => ({ jobId, repositoryId: 'app' }));

/** The clock stands still, so whatever starts was woken by an event. */
async function startDependentScene() {
  const scene = await startScene();
  await scene.setSlots(10);
  return {
    ...scene,
    async openOn(jobId: string, dependencies: Dependency[]) {
      await scene.instance.openJob(jobId, { dependencies });
      await scene.rest();
    },
    pull: (jobId: string, state: JobPullRequest['state']) =>
      scene.send(jobs, jobId, (job) =>
        observePullRequest(job, { number: job.number, url: 'http://127.0.0.1:1', state }),
      ),
    async wait(jobId: string) {
      const { unit } = await scene.instance.ports.streams.load(
        intents,
        (await scene.job(jobId)).work[0]!.intentId,
      );
      return unit?.hold ? `${unit.hold.reason}: ${unit.hold.message}` : unit?.state;
    },
  };
}

it('starts a dependent that came first as soon as its parent has a pull request', async () => {
  const { openOn, pull, wait, grants } = await startDependentScene();
  const issue = { repository: 'maintainer/app', number: 3 };
  await openOn('child', [{ jobId: 'parent', issue, seen: { state: 'open' } }]);
  expect(await wait('child')).toBe(
    'dependency: It depends on maintainer/app#3, which is open and has no Job.',
  );
  expect(await grants()).toEqual([]);
  await openOn('parent', []);
  expect(await wait('child')).toContain('JOB-2, which has no pull request yet');
  await pull('parent', 'open');
  expect(await wait('child')).toBe('running');
});

it('starts once its issue is seen closed', async () => {
  const { openOn, send, wait } = await startDependentScene();
  const issue = { repository: 'other/app', number: 3 };
  await openOn('child', [{ issue }]);
  expect(await wait('child')).toContain('could not be read');
  await send(jobs, 'child', (job) => observeDependency(job, { issue, seen: { state: 'closed' } }));
  expect(await wait('child')).toBe('running');
});

it('holds for a parent closed unmerged, and for merges where no branch holds both', async () => {
  const { open, openOn, pull, send, wait } = await startDependentScene();
  await open('left', 'right');
  await openOn('child', on('left', 'right'));
  await pull('left', 'open');
  await pull('left', 'closed');
  expect(await wait('child')).toContain('JOB-1, which was closed (pr_closed) without a merge');
  await send(jobs, 'left', (job) => reopenJob(job, 'operator'));
  await pull('left', 'open');
  await pull('right', 'open');
  await pull('left', 'merged');
  expect(await wait('child')).toContain('No one branch');
  await pull('right', 'merged');
  expect(await wait('child')).toBe('running');
});

it('names a cycle that Jobs closed at the same moment, until an operator breaks it', async () => {
  const { instance, rest, job, send, wait } = await startDependentScene();
  const ring = Object.entries({ a: 'b', b: 'c', c: 'a' });
  await Promise.all(
    ring.map(([jobId, next]) => instance.openJob(jobId, { dependencies: on(next) })),
  );
  await rest();
  const [a, b, c] = await Promise.all(
    ring.map(async ([jobId]) => `JOB-${(await job(jobId)).number}`),
  );
  expect(await wait('a')).toContain(`cycle: ${a} → ${b} → ${c} → ${a}.`);
  expect(await wait('b')).toContain(`cycle: ${b} → ${c} → ${a} → ${b}.`);

  await send(jobs, 'c', (current) => setDependencies(current, []));
  expect(await wait('c')).toBe('running');
  expect(await wait('a')).toContain(`${b}, which has no pull request`);
});
