import type { IntentEnded, ProblemCode } from '@syrus/contracts';
import {
  applyHold,
  baseBranches,
  claimMerge,
  closeJob,
  commitToLanding,
  driftOf,
  giveFeedback,
  intents,
  leaveEpic,
  maxShortfalls,
  needOfJob,
  overrideBase,
  pause,
  repositories,
  resumeEntry,
  templates,
  workflows,
} from '@syrus/domain';
import { problem } from '@syrus/domain/testing';
import { Lander } from '@syrus/lander';
import { holdOf, loadSituation } from '@syrus/projections';
import { itLong, until } from '@syrus/testkit';
import { startLandingScene } from './landing.fixture';

type Scene = Awaited<ReturnType<typeof startLandingScene>>;

async function breakBase({ instance, shop }: Scene) {
  const broken = { sha: shop.head()!, failing: [{ name: 'test' }] };
  await instance.send(baseBranches, 'app', () => [{ type: 'base.broken', data: broken }]);
  return broken.sha;
}

/** A lander and the practice forge. The test plays the scheduler and the executor. */
async function startQueue(jobIds: string, settings = {}) {
  const scene = await startLandingScene({ settings });
  const { instance, ports } = scene;
  const pulls: Record<string, Awaited<ReturnType<typeof scene.approved>>> = {};
  for (const id of jobIds) pulls[id] = await scene.approved(id, { [`${id}.txt`]: id });
  async function attemptOf(id: string) {
    const entry = await scene.entry(id);
    return (entry?.attempt ?? entry?.speculation)!.attemptId;
  }
  const intent = (attemptId: string) => ports.streams.load(intents, attemptId);
  return {
    ...scene,
    pulls,
    attemptOf,
    intent,
    async begin() {
      const lander = await scene.startLander();
      await scene.rest();
      return lander;
    },
    async end(id: string, code?: ProblemCode) {
      const data: IntentEnded = code
        ? { outcome: 'failed', problem: problem(code) }
        : { outcome: 'succeeded' };
      await instance.send(intents, await attemptOf(id), () => [{ type: 'intent.ended', data }]);
      await scene.rest();
    },
    async elapse(durationMs: number) {
      instance.clock.advance(durationMs);
      await scene.rest();
    },
    /** Such as `a:landing b:queued c:held`. */
    async picture() {
      await scene.rest();
      const entries = await Promise.all((await scene.order()).map(scene.entry));
      const words = entries.map((entry) => {
        const { entryId, attempt, speculation, hold, setback } = entry!;
        const doing = attempt ? (attempt.isSetAside ? 'aside' : 'landing') : speculation?.state;
        return `${entryId}:${doing ?? (setback ? 'setback' : hold ? 'held' : 'waiting')}`;
      });
      return words.join(' ');
    },
    notices: async () =>
      (await instance.wholeLog()).filter(({ type }) => type === 'notification.raised'),
  };
}

it('drops what loses its approval or gets feedback, whether it is queued or being graded', async () => {
  const scene = await startQueue('abc');
  await scene.begin();
  expect(await scene.picture()).toBe('a:landing b:queued c:queued');
  const dropped = await Promise.all([...'abc'].map(scene.attemptOf));
  expect((await scene.intent(dropped[2]!)).order.landing?.aheadShas).toEqual([
    scene.pulls.a!.headSha,
    scene.pulls.b!.headSha,
  ]);

  await scene.unapprove('a');
  expect(await scene.picture()).toBe('b:landing c:queued');
  const text = { author: 'admin', textBlob: await scene.ports.blobs.put('More.'), bytes: 5 };
  await scene.tell('c', (job) => giveFeedback(job, text, 10));
  expect(await scene.picture()).toBe('b:landing');
  for (const id of dropped) expect((await scene.intent(id)).ending?.outcome).toBe('cancelled');
  expect((await scene.job('a')).landing).toBeUndefined();

  await scene.configure({ auto_merge: false });
  expect(await scene.picture()).toBe('');
});

it('lets a pull request that is merged or closed by hand leave in one poll', async () => {
  const scene = await startQueue('abc');
  await scene.begin();
  scene.pulls.a!.merge('maintainer');
  scene.pulls.b!.close('maintainer');
  await scene.look('a', 'b');
  expect(await scene.picture()).toBe('c:landing');
});

it('starts the next when the head fails, exits early, is blocked or is paused', async () => {
  const scene = await startQueue('abcde', { landing_window: 1 });
  await scene.begin();
  await scene.end('a', 'grader_failed');
  await scene.end('b');
  const hold = { reason: 'budget', message: 'Spent.', fix: 'Raise it.' } as const;
  await scene.instance.send(intents, await scene.attemptOf('c'), (it) => applyHold(it, hold));
  await scene.rest();
  await scene.tell('d', (job) => pause('job', job, { by: 'admin' }));
  expect(await scene.picture()).toBe('e:landing d:held c:aside a:setback b:setback');
  expect(await scene.notices()).toHaveLength(2);
  expect((await scene.job('a')).landing?.hold?.fix).toContain('syrus queue resume JOB-1');
});

it('holds no failure against a commit that was pushed and approved during the attempt', async () => {
  const scene = await startQueue('a');
  const lander = await scene.begin();
  const first = await scene.attemptOf('a');
  // As if one poll brought both, so that the entry never leaves.
  await lander.close();
  const headSha = scene.shop.commit('ann', {
    branch: scene.pulls.a!.headBranch,
    files: { b: 'b' },
  });
  await scene.approve('a');
  scene.ports.metrics.clear();
  await scene.begin();
  expect(await scene.attemptOf('a')).toBe(first);

  await scene.end('a', 'grader_failed');
  expect(await scene.picture()).toBe('a:landing');
  const { order } = await scene.intent(await scene.attemptOf('a'));
  expect(order.landing?.members).toMatchObject([{ headSha }]);
});

it('tries again by itself after a fault of its own, up to a limit', async () => {
  const scene = await startQueue('a');
  await scene.begin();
  await scene.end('a', 'worker_died');
  expect(await scene.picture()).toBe('a:setback');
  await scene.elapse(5 * 60_000);
  for (let count = 1; count < maxShortfalls; count++) await scene.end('a', 'landing_outdated');
  expect(await scene.picture()).toBe('a:setback');
  expect(await scene.notices()).toHaveLength(1);
  await scene.steer((queue) => resumeEntry(queue, { entryId: 'a', by: 'admin' }));
  expect(await scene.picture()).toBe('a:landing');
});

it('passes over a pull request whose mergeability stays unknown, until it is known', async () => {
  const scene = await startQueue('ab');
  const { pull } = (scene.pulls.a as any).record;
  Object.defineProperty(pull, 'testMerge', { get: () => {}, set() {}, configurable: true });
  await scene.tell('a', ({ seen }) => [
    { type: 'job.pull_request_seen', data: { ...seen!, mergeability: 'unknown' } },
  ]);
  await scene.begin();
  expect(await scene.picture()).toBe('b:landing a:held');
  delete pull.testMerge;
  await scene.elapse(1000);
  await scene.elapse(2000);
  expect(await scene.picture()).toBe('b:landing a:queued');
});

it('holds before any grading what it cannot read, and backs off', async () => {
  const scene = await startQueue('a');
  scene.pulls.a!.markDraft();
  await scene.begin();
  const message = async () => (await scene.entry('a'))?.hold?.message;
  expect(await message()).toContain('draft');

  scene.pulls.a!.markDraft(false);
  const fault = scene.github.faults.status({ path: /\/pulls\/\d+$/ }, 404);
  await scene.elapse(14_000);
  expect(await message()).toContain('draft');
  await scene.elapse(1000);
  expect(await message()).toContain('could not be read');
  expect((await scene.queue())?.attemptCount).toBe(0);
  fault.clear();
  await scene.elapse(5000);
  expect(await scene.picture()).toBe('a:landing');
});

it('lands only the repair on a red base, until an operator overrides the hold', async () => {
  const scene = await startLandingScene();
  await scene.approved('a', { 'a.txt': 'a' });
  await scene.instance.openJob('repair', { repairsBaseSha: await breakBase(scene) });
  await scene.approved('repair', { 'fix.txt': 'fix' });
  await scene.start();
  await scene.landed('repair');
  expect((await scene.entry('a'))?.hold?.message).toBe('main is red (test).');
  expect(await scene.history('a')).toEqual([]);

  const repository = await scene.ports.streams.load(repositories, 'app');
  await scene.instance.send(baseBranches, 'app', (base) =>
    overrideBase(base, repository, { by: 'admin', reason: 'Known' }),
  );
  await scene.landed('a');
  expect(scene.shop.readFile('a.txt')).toBe('a');
});

it('drops a landing when the base goes red, unless its settings let it pass', async () => {
  const scene = await startQueue('a');
  await scene.begin();
  await breakBase(scene);
  expect(await scene.picture()).toBe('a:held');
  await scene.configure({ main_branch_health: false });
  expect(await scene.picture()).toBe('a:landing');
  await scene.configure({ main_branch_health: true });
  expect(await scene.picture()).toBe('a:held');
  await scene.configure({ land_on_inherited_check_failure: true });
  expect(await scene.picture()).toBe('a:landing');
});

it('lets an attempt that was granted the merge finish, though the base is red and its Job closed', async () => {
  const scene = await startQueue('a');
  const { ports } = scene;
  await (await scene.begin()).close();
  const intentId = await scene.attemptOf('a');
  await breakBase(scene);
  expect(await holdOf(ports, await scene.intent(intentId))).toHaveProperty('reason', 'main_branch');
  await scene.steer((queue) => claimMerge(queue, intentId));
  expect(await holdOf(ports, await scene.intent(intentId))).toBeUndefined();

  await scene.tell('a', (job) => commitToLanding(job, intentId, scene.pulls.a!.headSha));
  await scene.tell('a', (job) => closeJob(job, 'pr_merged'));
  ports.metrics.clear();
  await scene.begin();
  const situation = await loadSituation(ports, { jobId: 'a', intentId });
  expect(situation.intent?.ending).toBeUndefined();
  // The reconciler's checks. Its Unit does wait for a slot, since no scheduler runs here.
  expect(driftOf(situation, ports.clock.now()).map(({ repair }) => repair)).toEqual(['fill_slots']);
});

it('moves a stuck queue on by its sweep alone, with no event to tell it', async () => {
  const scene = await startQueue('abc', { landing_window: 1 });
  const lander = new Lander(scene.ports);
  async function sweep() {
    // One to let the entries in, and one to plan them.
    for (let count = 0; count < 2; count++) {
      await lander.sweep();
      await until('the sweep is over', () => lander.isIdle);
    }
    return scene.picture();
  }
  expect(await sweep()).toBe('a:landing b:waiting c:waiting');
  await scene.end('a', 'grader_failed');
  expect(await sweep()).toBe('b:landing c:waiting a:setback');
  const dropped = await scene.attemptOf('b');
  await scene.tell('b', (job) => closeJob(job, 'cancelled'));
  expect(await sweep()).toBe('c:landing a:setback');
  expect((await scene.intent(dropped)).ending?.outcome).toBe('cancelled');
});

it('drops a train when a Job joins its Epic, and queues it again with that Job', async () => {
  const scene = await startQueue('ab');
  await scene.epicOf('epic', 'a', 'b');
  await scene.begin();
  const first = await scene.attemptOf('epic');
  await scene.published('c', { 'c.txt': 'c' });
  await scene.epicOf('epic', 'c');
  expect(await scene.picture()).toBe('');
  expect((await scene.intent(first)).ending?.outcome).toBe('cancelled');
  await scene.approve('c');
  expect(await scene.picture()).toBe('epic:landing');
  expect((await scene.intent(await scene.attemptOf('epic'))).order.jobIds).toEqual([...'abc']);
});

it('tells the approved Jobs of an Epic that only a person can make ready', async () => {
  const scene = await startQueue('ab');
  await scene.epicOf('epic', 'a', 'b');
  await scene.tell('b', (job) => closeJob(job, 'too_many_failures'));
  await scene.begin();
  const needOfFirst = async () => (await scene.rest(), needOfJob(await scene.job('a')));
  expect(await needOfFirst()).toBe('landing');
  expect((await scene.job('a')).epicHold?.message).toBe('JOB-2 was closed for failing too often.');

  await scene.configure({ auto_merge: false });
  expect(await needOfFirst()).toBe('approved');
  await scene.configure({ auto_merge: true });
  expect(await needOfFirst()).toBe('landing');
  await scene.tell('b', leaveEpic);
  expect(await scene.picture()).toBe('epic:landing');
  expect((await scene.job('a')).epicHold).toBeUndefined();
});

it('raises no hold for a Job that joins an Epic in the middle of a pass', async () => {
  const scene = await startQueue('a');
  jest.spyOn(scene.ports.readModels.jobs, 'inEpics').mockImplementationOnce(async () => {
    await scene.epicOf('epic', 'a');
    return [];
  });
  await scene.begin();
  expect(await scene.picture()).toBe('epic:landing');
  const log = await scene.instance.wholeLog();
  expect(log.filter(({ type }) => type === 'job.epic_hold_changed')).toEqual([]);
});

it.each([
  [true, 'b:landing', 'pr_merged'],
  [false, 'b:landing a:setback', undefined],
])('merges nothing else until it knows of a lost merge (%s)', async (isMerged, picture, reason) => {
  const scene = await startQueue('ab', { landing_window: 1 });
  const { instance } = scene;
  const lander = await scene.begin();
  const intentId = await scene.attemptOf('a');
  const { order, unit } = await scene.intent(intentId);
  const { headSha, number: pullNumber } = scene.pulls.a!;
  await lander.close();
  await scene.steer((queue) => claimMerge(queue, intentId));
  await scene.tell('a', (job) => commitToLanding(job, intentId, headSha));
  const effect = { kind: 'merge', branch: 'main', headSha, treeSha: headSha, pullNumber } as const;
  const created = { workflowId: 'flow', intentId, order, template: templates.auto_merge };
  await instance.send(workflows, 'flow', () => [
    { type: 'workflow.created', data: created },
    { type: 'run.effect_declared', data: { runId: 'run', effect } },
  ]);
  await instance.send(intents, intentId, () => [
    { type: 'intent.unit_admitted', data: { unitId: unit!.id, workflowId: 'flow' } },
    { type: 'intent.ended', data: { outcome: 'failed', problem: problem('worker_died') } },
  ]);
  if (isMerged) scene.pulls.a!.merge('maintainer');

  const fault = scene.github.faults.status({ path: `/pulls/${pullNumber}` }, 404);
  scene.ports.metrics.clear();
  await scene.begin();
  expect(await scene.picture()).toBe('a:landing b:waiting');
  fault.clear();
  await scene.elapse(5000);
  expect(await scene.picture()).toBe(picture);
  const { closureReason, merging } = await scene.job('a');
  expect([closureReason, merging !== undefined]).toEqual([reason, isMerged]);
});

itLong('has a conflict that only the landing met rebased, and then lands it', async () => {
  const scene = await startLandingScene();
  await scene.approved('a', { 'list.txt': 'start\na\n' });
  await scene.approved('b', { 'list.txt': 'start\nb\n' });
  await scene.start();
  await scene.landed('a');
  await scene.poll('b');
  await scene.rest({ advancingMs: 1000 });
  await scene.landed('b');
  expect(scene.shop.readFile('list.txt')).toBe('a\nb\nstart\n');
  expect(scene.agentCalls()).toEqual(['agent_rebase']);
});
