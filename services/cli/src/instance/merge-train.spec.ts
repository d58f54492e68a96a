import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isApproved, runsOf } from '@syrus/domain';
import { blobText } from '@syrus/storage';
import { itLong, temporaryDirectory, until } from '@syrus/testkit';
import { gradedBy } from './landing.fixture';
import {
  type Children,
  stacked,
  startTrainScene,
  startWaiting,
  trainBranch,
} from './merge-train.fixture';

const clashing: Children = {
  a: [{ 'list.txt': 'start\na\n' }],
  b: [{ 'list.txt': 'start\nb\n' }],
  c: [{ 'list.txt': 'start\nc\n' }],
};
const merging = { method: 'PUT', path: '/merge' };
const withPolicy = (run: string, policy: string) => ({
  '.syrus.yml': `${gradedBy(run)['.syrus.yml']}  max_iterations: 2\nmerge_train:\n  failure_policy: ${policy}\n`,
});

/** A shell command that says when it has begun, and ends when the test lets it. */
function closedGate() {
  const folder = temporaryDirectory();
  const [began, open] = [join(folder, 'began'), join(folder, 'open')];
  return {
    command: `touch ${began} && until test -f ${open}; do sleep 0.05; done`,
    reached: () => until('the gate is reached', () => existsSync(began)),
    open: () => writeFileSync(open, ''),
  };
}

it('lands no child alone, but all in one merge, keeping a branch that was pushed to meanwhile', async () => {
  const three: Children = { ...stacked, c: [{ 'c.txt': 'c' }] };
  const scene = await startTrainScene(three, { files: gradedBy('cat a.txt b.txt c.txt') });
  const { shop, pulls } = scene;
  const before = shop.head();
  await scene.unapprove('c');
  await scene.start();
  await scene.rest();
  expect([shop.head(), await scene.history('a')]).toEqual([before, []]);

  const held = scene.github.faults.hold(merging);
  await scene.approve('c');
  await held.arrived;
  shop.commit('ann', { branch: pulls.b!.headBranch, files: { 'late.txt': 'late' } });
  held.release();
  await scene.expectAllClosed([pulls.b!.headBranch]);

  expect(shop.files()).toEqual(['.syrus.yml', 'a.txt', 'b.txt', 'c.txt', 'list.txt']);
  expect(scene.git('rev-list', '--first-parent', '--count', 'main')).toBe('2\n');
  expect(scene.git('rev-list', 'main')).toContain((await scene.job('a')).headSha);
  expect(pulls.b!.comments[0]!.body).toContain('has **not** landed');
  expect(scene.agentCalls()).toEqual([]);
  expect(await scene.history('a')).toContain(
    'merge_train_assemble:succeeded merge_train_build:succeeded merge_train_reconcile:skipped ' +
      'prepare:succeeded grade:succeeded merge_train_land:succeeded',
  );
  expect(runsOf((await scene.attempts())[0]!)[0]!.report.train?.failurePolicy).toBe('absent');
});

it('lands nothing if a child will not integrate, and never takes an unreadable policy for absent', async () => {
  const { a, b } = clashing;
  const scene = await startTrainScene(
    { a: a!, b: b! },
    {
      files: { '.syrus.yml': 'merge_train: [' },
      env: { SYRUS_TRAIN_FAILURE_POLICY: 'keep_fixes' },
    },
  );
  const before = scene.shop.head();
  await scene.start();
  expect(await scene.ended(1)).toMatchObject({ outcome: 'failed', rung: 'restart' });
  expect(runsOf((await scene.attempts())[0]!)[0]!.report.train?.failurePolicy).toBe('unreadable');

  const files = withPolicy('true', '[restart]\n  failure_rungs: [multisect]');
  const mended = scene.shop.commit('maintainer', { files });
  scene.setAgent('true');
  await scene.resume();
  expect(await scene.ended(2)).toMatchObject({
    problem: {
      code: 'landing_conflict',
      message: 'JOB-2 will not integrate: the agent left conflict markers in list.txt.',
    },
    finding: expect.stringContaining('Multisect declined to run'),
  });
  expect(scene.git('rev-list', 'main')).toBe(`${mended}\n${before}\n`);
  expect(scene.trainPulls()).toEqual([]);
});

it('merges nothing while a repair is grading, and squashes once though executors die before and after', async () => {
  const gate = closedGate();
  const grader = `test -f fix.txt && ${gate.command}`;
  const scene = await startTrainScene(stacked, { files: gradedBy(grader) });
  const before = scene.shop.head();
  scene.shop.allowMergeMethods(['squash']);
  scene.setAgent('echo fixed > fix.txt');
  await scene.start();
  await gate.reached();
  expect([scene.shop.head(), scene.trainPulls()]).toEqual([before, []]);

  const [{ workflowId, checkpoint }] = await scene.attempts();
  await scene.instance.endRun(workflowId, 'worker_died');
  await scene.replaceExecutor();
  expect([await scene.job('a'), await scene.job('b')].map(isApproved)).toEqual([true, true]);

  const held = scene.github.faults.hold(merging, 'after');
  gate.open();
  await held.arrived;
  await scene.replaceExecutor({ isStuck: true });
  await scene.instance.endRun(workflowId, 'worker_died');
  await scene.expectAllClosed();
  held.release();

  expect(await scene.logOf(0)).toContain('An earlier Run has merged');
  expect(scene.shop.commitMessages()).toEqual([
    expect.stringMatching(/^EPIC-1: /),
    'Initial commit',
  ]);
  expect(scene.shop.files()).toEqual(['.syrus.yml', 'a.txt', 'b.txt', 'fix.txt', 'list.txt']);
  expect((await scene.attempts()).map(({ state }) => state)).toEqual(['succeeded']);
  expect(scene.trainPulls()[0]!.headSha).toBe(checkpoint!.headSha);
  expect(scene.agentCalls()).toEqual(['landing_fix']);
  const { agent } = runsOf((await scene.attempts())[0]!).find(({ report }) => report.agent)!.report;
  expect(await blobText(scene.ports.blobs, agent!.promptBlob)).toMatch(/JOB-1: a[^]*JOB-2: b/);
});

itLong('lands nothing if a repair takes a member out, though one may move its files', async () => {
  const scene = await startTrainScene(stacked, { files: gradedBy('test ! -f b.txt') });
  const before = scene.shop.head();
  scene.setAgent('git reset -q --hard HEAD^');
  await scene.start();
  expect(await scene.ended(1)).toMatchObject({
    rung: 'restart',
    problem: { code: 'change_left_out', message: expect.stringContaining('undoes all of JOB-2') },
  });
  expect([scene.shop.head(), scene.trainPulls()]).toEqual([before, []]);

  scene.setAgent('mv b.txt moved.txt');
  await scene.resume();
  await scene.landed('a', 'b');
  expect(scene.shop.readFile('moved.txt')).toBe('b');
});

itLong(
  'closes all that it merged, though its Workflow fails for good before it hears of the merge',
  async () => {
    const scene = await startTrainScene(stacked);
    const held = scene.github.faults.hold(merging, 'after');
    await scene.start();
    await held.arrived;
    const [{ workflowId }] = await scene.attempts();
    await scene.instance.endRun(workflowId, 'forge_rejected');
    await scene.expectAllClosed();
    held.release();
    expect((await scene.attempts()).map(({ state }) => state)).toEqual(['failed']);
    expect((await scene.epic()).trains.map(({ ending }) => ending)).toEqual(['landed']);
  },
);

itLong(
  'drops its repairs on a moved base under keep_assembly, and carries them under keep_fixes',
  async () => {
    const files = withPolicy('test -f second.txt', '[keep_assembly, keep_fixes]');
    const scene = await startTrainScene(stacked, { files, settings: { landing_window: 1 } });
    const gates = { first: closedGate(), second: closedGate() };
    scene.setAgent(`if test -f first.txt; then ${gates.second.command}; touch carried.txt
    else ${gates.first.command}; touch dropped.txt; fi`);
    await scene.start();
    // The base moves during each attempt's repair.
    for (const [name, gate] of Object.entries(gates)) {
      await gate.reached();
      scene.shop.commit('maintainer', { files: { [`${name}.txt`]: 'moved' } });
      gate.open();
    }
    await scene.expectAllClosed();

    const rungs = (await scene.epic()).trains.map(({ attempts }) =>
      attempts.map(({ rung }) => rung),
    );
    expect(rungs).toEqual([['keep_assembly', 'keep_fixes', undefined]]);
    expect(await scene.logOf(1)).toContain('rebuilt without its repairs: main has moved');
    expect(scene.agentCalls()).toEqual(['landing_fix', 'landing_fix']);
    expect(scene.shop.files()).toContain('carried.txt');
    expect(scene.shop.files()).not.toContain('dropped.txt');
  },
);

itLong(
  'reconciles all conflicts in one call, and waits for a review, which survives a moved base',
  async () => {
    const scene = await startTrainScene(clashing);
    const { shop } = scene;
    shop.grant('ann', 'write');
    shop.protect('main', { requiredApprovals: 1, dismissesStaleReviews: true });
    await scene.start();
    const pull = await scene.trainPull();
    const { headSha } = pull;
    const waiting = await scene.entry('epic');
    expect((waiting!.setback ?? waiting!.hold)!.message).toContain(`#${pull.number}`);
    expect(waiting!.attempt).toBeUndefined();

    shop.commit('maintainer', { files: { 'base.txt': 'moved' } });
    pull.approve('ann');
    scene.instance.clock.advance(60_000);
    await scene.rest();
    await scene.expectAllClosed();

    expect(pull.headSha).toBe(headSha);
    expect(shop.files()).toEqual(['base.txt', 'list.txt']);
    expect(shop.readFile('list.txt')).toBe('a\nb\nc\nstart\n');
    expect(scene.git('log', '-p', '-m', 'main')).not.toMatch(/<{7}|>{7}/);
    expect(scene.git('rev-list', 'main')).toContain((await scene.job('c')).headSha);
    expect(scene.agentCalls()).toEqual(['merge_train_reconcile']);
    const { agent } = runsOf((await scene.attempts())[0]!)[2]!.report;
    const prompt = await blobText(scene.ports.blobs, agent!.promptBlob);
    expect(prompt).toMatch(/merging JOB-2[^]*merging JOB-3[^]*JOB-1: a[^]*JOB-2: b[^]*JOB-3: c/);
    expect((await scene.epic()).trains[0]!.attempts.some(({ rung }) => rung)).toBe(false);
  },
);

describe('a train that waits for a required check', () => {
  itLong(
    'restarts if that is red, and is rebuilt on resume with the grade that it had',
    async () => {
      const grades = join(temporaryDirectory(), 'grades');
      const scene = await startWaiting({ files: gradedBy(`echo graded >> ${grades}`) });
      expect(runsOf((await scene.attempts())[0]!).at(-1)).toMatchObject({
        problem: { code: 'landing_waits' },
        report: { train: { pullNumber: scene.pull.number, pullHeadSha: scene.pull.headSha } },
      });
      scene.report('failure');
      scene.goOn();
      expect(await scene.ended(1)).toMatchObject({ outcome: 'failed', rung: 'restart' });
      expect(scene.shop.files()).toEqual(['.syrus.yml', 'list.txt']);
      expect(scene.pull.state).toBe('closed');
      expect(scene.shop.branches()).not.toContain(trainBranch);
      expect((await scene.entry('epic'))!.setback!.fix).toContain('syrus queue resume EPIC-1');

      await scene.resume();
      await until('it has another', () => scene.trainPulls().length === 2);
      const rebuilt = await scene.trainPull();
      expect(rebuilt.state).toBe('open');
      scene.shop.reportCheck(rebuilt.headBranch, { name: 'ci', state: 'success' });
      scene.goOn();
      await scene.expectAllClosed();
      expect(readFileSync(grades, 'utf8')).toBe('graded\n');
    },
  );

  it('is not merged once a member is pushed to, though no poll has seen that', async () => {
    const scene = await startWaiting();
    scene.shop.commit('ann', { branch: scene.pulls.b!.headBranch, files: { 'late.txt': 'late' } });
    scene.report('success');
    scene.goOn();
    expect((await scene.ended(1)).rung).toBeUndefined();
    expect(scene.shop.files()).toEqual(['list.txt']);
    expect(isApproved(await scene.job('a'))).toBe(true);
  });

  itLong(
    'is torn down once a member is unapproved, and the other does not land alone',
    async () => {
      const scene = await startWaiting();
      await scene.unapprove('b');
      scene.report('success');
      scene.goOn();
      await until('it is torn down', () => !scene.shop.branches().includes(trainBranch));
      await scene.rest();
      expect([scene.pull.state, scene.pulls.a!.state]).toEqual(['closed', 'open']);
      expect(scene.shop.files()).toEqual(['list.txt']);
      expect(isApproved(await scene.job('a'))).toBe(true);
    },
  );
});
