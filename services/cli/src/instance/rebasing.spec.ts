import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  approveJob,
  closeJob,
  createAdmin,
  isApproved,
  observePullRequest,
  pause,
  rebaseJob,
  rebaseObstacle,
  retryJob,
  runsOf,
  unpause,
  users,
} from '@syrus/domain';
import { gitPush } from '@syrus/practice-forge';
import { itLong, temporaryDirectory, until } from '@syrus/testkit';
import { reviewRulesOf } from '@syrus/service-kit';
import { keepBoth, startScene } from './rebasing.fixture';

const list = (...lines: string[]) => ({ 'list.txt': `${lines.join('\n')}\n` });
const askForRebase = (job: Parameters<typeof rebaseJob>[0]) => rebaseJob(job, []);

it("resolves a conflict, keeps a person's commit, and starts over when they push again", async () => {
  const scene = await startScene();
  const { shop, github } = scene;
  const pull = await scene.published('one', list('one'));
  const branch = pull.headBranch;
  shop.commit('ann', { branch, files: { 'ann.txt': '1' }, message: 'First by Ann' });
  shop.commit('ann', { files: list('main') });
  const push = github.faults.hold(gitPush);
  await scene.start();
  await scene.look();
  await push.arrived;
  const late = shop.commit('ann', { branch, files: { 'ann.txt': '2' }, message: 'Second by Ann' });
  push.release();
  await scene.rest();

  expect(await scene.history('one')).toEqual([
    'auto_rebase:succeeded agent_rebase:succeeded force_push:failed ' +
      'auto_rebase:succeeded agent_rebase:succeeded force_push:succeeded',
  ]);
  expect(pull.commitMessages()).toEqual(['Second by Ann', 'First by Ann', 'one']);
  expect(shop.readFile('list.txt', branch)).toBe('main\none\n');
  const pushes = (await scene.instance.wholeLog()).filter(
    ({ type }) => type === 'job.branch_pushed',
  );
  expect(pushes.at(-1)!.body).toContain(`"rebasedFromSha":"${late}"`);
  expect(await scene.job('one')).toMatchObject({ pushedSha: pull.headSha, checkpoint: undefined });
});

itLong('pushes no markers, tries a pair once, and tells the operator what to do', async () => {
  const scene = await startScene();
  const pull = await scene.published('one', list('one'));
  const { headSha } = pull;
  scene.shop.commit('ann', { files: list('main') });
  scene.setAgent('true');
  await scene.start();
  await scene.poll();
  await scene.poll();

  expect(await scene.history('one')).toEqual(['auto_rebase:succeeded agent_rebase:failed']);
  expect(pull.headSha).toBe(headSha);
  const job = await scene.job('one');
  expect(job.checkpoint).toBeUndefined();
  expect(rebaseObstacle(job)).toEqual({
    message: 'Its rebase failed: The agent left conflict markers in list.txt.',
    fix: 'Run `syrus job rebase JOB-1`, or rebase syrus/direct-1 yourself.',
  });

  scene.setAgent(keepBoth);
  await scene.tell('one', askForRebase);
  await scene.rest();
  expect(rebaseObstacle(await scene.job('one'))).toBeUndefined();
});

it('calls no agent for a clean rebase, survives a lost reply, and still knows its own commit', async () => {
  const scene = await startScene();
  const { shop } = scene;
  const pull = await scene.published('one', { 'one.txt': '' });
  shop.commit('ann', { branch: pull.headBranch, files: { 'ann.txt': '' } });
  shop.commit('ann', { files: list('main') });
  scene.github.faults.failAfterEffect({ ...gitPush, times: 1 });
  await scene.start();
  await scene.tell('one', askForRebase);
  await scene.rest();
  expect(await scene.history('one')).toEqual([
    'auto_rebase:succeeded agent_rebase:skipped force_push:succeeded',
  ]);
  expect(scene.agentCalls()).toEqual([]);
  expect(shop.readFile('list.txt', pull.headBranch)).toBe('main\n');

  scene.setAgent('touch again.txt');
  const retry = { retryId: 'r', mode: 'implementation', reason: 'Distrust', by: 'admin' } as const;
  await scene.tell('one', (job) => retryJob(job, retry));
  await scene.rest();
  expect(pull.changedFiles()).toEqual(['again.txt', 'ann.txt']);
});

it('goes on with a rebase whose Job was paused just as it began', async () => {
  const scene = await startScene();
  const parent = await scene.published('parent', { 'parent.txt': '' });
  const child = await scene.published('child', { 'child.txt': '' }, 'parent');
  const fetching = scene.github.faults.hold({ path: '/info/refs' }, 'before');
  parent.merge('maintainer', 'squash');
  await scene.tell('parent', (job) => observePullRequest(job, parent));
  await scene.start();
  await until(
    'it is rebasing',
    async () => (await scene.history('child'))[0] === 'auto_rebase:running',
  );
  await scene.tell('child', (job) => pause('job', job, { by: 'admin' }));
  fetching.release();
  await until(
    'it has planned',
    async () => (await scene.history('child'))[0] !== 'auto_rebase:running',
  );
  await scene.tell('child', (job) => unpause('job', job, { by: 'admin' }));
  await scene.rest();
  expect(child.commitMessages()).toEqual(['child']);
  expect((await scene.job('child')).stackedOn).toBeUndefined();
});

itLong(
  'restacks a tree in one Workflow and one agent run, across executors, and a paused member later',
  async () => {
    const scene = await startScene();
    const { shop } = scene;
    const pulls = [
      await scene.published('root', list('root')),
      await scene.published('left', list('root', 'left'), 'root'),
      await scene.published('right', { 'right.txt': '' }, 'root'),
      await scene.published('leaf', list('leaf', 'root', 'left'), 'left'),
    ];
    const paused = await scene.published('paused', { 'paused.txt': '' }, 'root');
    await scene.tell('paused', (job) => pause('job', job, { by: 'admin' }));
    const pausedSha = paused.headSha;
    shop.commit('ann', { files: list('main') });
    const outage = scene.github.faults.status(gitPush, 503);
    await scene.start();
    await scene.look();
    await outage.arrived;
    expect((await scene.job('leaf')).work).toMatchObject([{ leadJobId: 'root', started: true }]);
    await scene.replaceExecutor();
    outage.clear();
    await scene.rest({ advancingMs: 1000 });

    expect(scene.agentCalls()).toEqual(['stack_agent_rebase']);
    expect(pulls.map((pull) => pull.commitMessages())).toEqual([
      ['root'],
      ['left'],
      ['right'],
      ['leaf'],
    ]);
    expect(shop.readFile('list.txt', pulls[3].headBranch)).toBe('leaf\nleft\nmain\nroot\n');
    expect(shop.files(pulls[0].headBranch)).toEqual(['list.txt']);
    expect(await scene.history('left')).toEqual([]);
    expect(paused.headSha).toBe(pausedSha);

    await scene.tell('paused', (job) => unpause('job', job, { by: 'admin' }));
    await scene.rest();
    expect(paused.commitMessages()).toEqual(['paused']);
    expect(shop.readFile('list.txt', paused.headBranch)).toBe('main\nroot\n');
  },
);

it('carries approvals over a restack, but not where the agent changed a file without a conflict', async () => {
  const scene = await startScene();
  const { ports, send } = scene.instance;
  const root = await scene.published('root', list('root'));
  const child = await scene.published('child', list('root', 'child'), 'root');
  const { headSha } = child;
  await send(users, 'admin', (none) => createAdmin(none, 'admin'));
  await ports.readModels.catchUp();
  const rules = await reviewRulesOf(ports, 'app');
  const ids = ['root', 'child'];
  const approved = () => Promise.all(ids.map(async (id) => isApproved(await scene.job(id))));
  for (const id of ids) await scene.tell(id, (job) => approveJob(job, { userId: 'admin' }, rules));
  expect(await approved()).toEqual([true, true]);

  scene.shop.commit('ann', { files: { ...list('main'), 'main.txt': '' } });
  scene.setAgent(`${keepBoth}; echo more > extra.txt`);
  await scene.start();
  await scene.poll();

  expect(root.changedFiles()).toEqual(['extra.txt', 'list.txt']);
  expect(child.headSha).not.toBe(headSha);
  expect(await approved()).toEqual([false, true]);
  const [workflow] = await ports.readModels.workflows.ofJob('root');
  expect(runsOf(workflow).flatMap(({ report }) => report.warnings ?? [])).toEqual([
    'No approval of JOB-1 carries over, because the agent also changed what had no conflict: extra.txt.',
  ]);
});

itLong(
  "leaves a child alone when its parent gains a commit, and follows the parent's rewrite",
  async () => {
    const scene = await startScene();
    const { shop } = scene;
    const parent = await scene.published('parent', { 'old.txt': '' });
    const child = await scene.published('child', { 'child.txt': '' }, 'parent');
    const { headSha } = child;
    await scene.start();
    shop.commit('ann', { branch: parent.headBranch, files: { 'more.txt': '' } });
    await scene.poll();
    expect(child.headSha).toBe(headSha);

    const change = { files: { 'new.txt': '' }, message: 'Anew', login: 'ann' };
    const rewritten = shop.record.git.commit({ ...change, branch: 'draft', parent: shop.head() });
    shop.record.git.setBranch(parent.headBranch, rewritten);
    await scene.poll();
    expect(child.commitMessages()).toEqual(['child']);
    expect(shop.files(child.headBranch)).toEqual(['child.txt', 'list.txt', 'new.txt']);
  },
);

describe("a stack's parent merges", () => {
  it.each(['merge', 'rebase', 'squash'] as const)(
    'by %s: its child is retargeted before the branch is deleted, and keeps only its own commits',
    async (method) => {
      const scene = await startScene();
      const { shop } = scene;
      const parent = await scene.published('parent', list('parent'));
      const child = await scene.published('child', list('child'), 'parent');
      const { headSha } = child;
      shop.commit('ann', { files: { 'main.txt': '' } });
      parent.merge('maintainer', method);
      await scene.start();
      await scene.poll();

      expect([child.state, child.baseBranch]).toEqual(['open', 'main']);
      expect(shop.branches()).toEqual(['main', child.headBranch]);
      expect(child.commitMessages()).toEqual(['child']);
      expect(child.headSha === headSha).toBe(method === 'merge');
      expect((await scene.job('child')).stackedOn).toBeUndefined();
      expect(scene.agentCalls()).toEqual([]);
    },
  );

  it.each(['merged into', 'closed by deleting'])(
    'and its child is %s the merged branch: the child gets a new pull request',
    async (how) => {
      const scene = await startScene();
      const { shop } = scene;
      const parent = await scene.published('parent', list('parent'));
      const child = await scene.published('child', list('child'), 'parent');
      parent.merge('maintainer', 'squash');
      if (how === 'merged into') child.merge('maintainer');
      else shop.deleteBranch(parent.headBranch);
      await scene.start();
      await scene.poll('child', 'parent');

      const job = await scene.job('child');
      expect(job.closureReason).toBeUndefined();
      const anew = shop.pullRequest(job.pullRequest!.number);
      expect([anew.number, anew.state, anew.baseBranch]).toEqual([3, 'open', 'main']);
      expect(anew.commitMessages()).toEqual(['child']);
      expect(anew.diff()).toContain('-parent\n+child');
    },
  );

  itLong(
    'while its child works on its first pull request: that one shows only its own commit',
    async () => {
      const scene = await startScene();
      const { shop } = scene;
      const parent = await scene.published('parent', list('parent'));
      const latch = join(temporaryDirectory(), 'latch');
      writeFileSync(latch, '');
      scene.setAgent(`while [ -e ${latch} ]; do sleep 0.1; done; echo child > list.txt`);
      await scene.openJob('child', 'parent');
      await scene.start();
      await until('the child is being worked on', () => scene.agentCalls().length > 0);
      parent.merge('maintainer', 'squash');
      await scene.look('parent');
      await until('its branch is deleted', () => !shop.head(parent.headBranch));
      rmSync(latch);
      await scene.rest();

      const child = shop.pullRequest(2);
      expect([child.baseBranch, child.commitMessages().length]).toEqual(['main', 1]);
      expect(child.diff()).toContain('-parent\n+child');
    },
  );

  itLong('after one child merged into it and one was closed: neither comes back', async () => {
    const scene = await startScene();
    const parent = await scene.published('parent', list('parent'));
    const merged = await scene.published('merged', { 'merged.txt': '' }, 'parent');
    const closed = await scene.published('closed', { 'closed.txt': '' }, 'parent');
    merged.merge('maintainer', 'squash');
    closed.close('maintainer');
    parent.merge('maintainer', 'squash');
    scene.shop.deleteBranch(parent.headBranch);
    await scene.start();
    await scene.poll();
    expect((await scene.job('merged')).closureReason).toBe('pr_merged');
    expect((await scene.job('closed')).closureReason).toBe('pr_closed');
    expect(scene.shop.branches()).toEqual(['main', closed.headBranch]);
  });
});

it('judges pull requests that were closed unmerged, and keeps their branches', async () => {
  const scene = await startScene();
  const { shop } = scene;
  const ids = ['picked', 'emptied', 'dropped'];
  const pulls = [];
  for (const id of ids) pulls.push(await scene.published(id, { [id]: id }));
  shop.commit('ann', { files: { picked: 'picked' } });
  const change = { files: { emptied: null }, branch: pulls[1].headBranch };
  shop.commit('ann', change);
  for (const pull of pulls) pull.close('maintainer');
  const outage = scene.github.faults.status({ path: '/info/refs' }, 503);
  const reasons = () => Promise.all(ids.map(async (id) => (await scene.job(id)).closureReason));
  await scene.start();
  await scene.look();
  await outage.arrived;
  expect(await reasons()).toEqual(['pr_closed', 'pr_closed', 'pr_closed']);

  outage.clear();
  await scene.rest({ advancingMs: 1000 });
  expect(await reasons()).toEqual(['pr_merged', 'no_changes', 'pr_closed']);
  expect(shop.branches()).toHaveLength(4);
});

it("keeps a merged branch that a person pushed to afterwards, or that another's pull request uses", async () => {
  const scene = await startScene();
  const { shop } = scene;
  const pushed = await scene.published('pushed', { a: '' });
  const used = await scene.published('used', { b: '' });
  for (const pull of [pushed, used]) pull.merge('maintainer');
  const late = shop.commit('ann', { branch: pushed.headBranch, files: { late: '' } });
  shop.commit('ann', { branch: 'hers', files: { hers: '' } });
  const hers = shop.openPullRequest('maintainer', {
    head: 'hers',
    base: used.headBranch,
    title: 'Hers',
  });
  await scene.start();
  await scene.poll();
  expect(shop.head(pushed.headBranch)).toBe(late);
  expect([hers.state, hers.baseBranch]).toEqual(['open', used.headBranch]);
});

itLong('rebases the rest of a stack again when a member is cancelled midway', async () => {
  const scene = await startScene();
  const root = await scene.published('root', list('root'));
  const kept = await scene.published('kept', { 'kept.txt': '' }, 'root');
  const dropped = await scene.published('dropped', { 'dropped.txt': '' }, 'root');
  const { headSha } = dropped;
  scene.shop.commit('ann', { files: list('main') });
  const latch = join(temporaryDirectory(), 'latch');
  scene.setAgent(`[ -e ${latch} ] || { touch ${latch}; sleep 600; }\n${keepBoth}`);
  await scene.start();
  await scene.look();
  await until('the first agent is at work', () => existsSync(latch));
  await scene.tell('dropped', (job) => closeJob(job, 'cancelled'));
  await scene.rest({ advancingMs: 1000 });

  expect(scene.shop.readFile('list.txt', kept.headBranch)).toBe('main\nroot\n');
  expect([root.commitMessages(), kept.commitMessages()]).toEqual([['root'], ['kept']]);
  expect(dropped.headSha).toBe(headSha);
});

itLong(
  'keeps the branch of an upstream pull request that is reopened while it is being judged',
  async () => {
    const scene = await startScene();
    const { shop } = scene;
    const upstream = shop.fork('ann');
    upstream.grant('maintainer', 'read');
    const staging = await scene.published('one', { 'one.txt': '' });
    const head = staging.headBranch;
    const pull = upstream.openPullRequest('maintainer', { head, fork: shop, title: 'One' });
    const { fullName, defaultBranch, cloneUrl, url: webUrl } = upstream;
    const target = { externalId: String(upstream.id), fullName, defaultBranch, cloneUrl, webUrl };
    const opened = { number: pull.number, url: pull.url, state: 'open', isUpstream: true } as const;
    await scene.tell('one', (job) => [
      { type: 'job.target_described', data: target },
      { type: 'job.pull_request_changed', data: { ...job.pullRequest!, state: 'closed' } },
      { type: 'job.pull_request_changed', data: opened },
    ]);
    staging.close('maintainer');
    pull.close('ann');
    await scene.tell('one', (job) => observePullRequest(job, { ...opened, state: 'closed' }));
    const fetch = scene.github.faults.hold({ path: '/info/refs' });
    await scene.start();
    await fetch.arrived;
    pull.reopen('ann');
    fetch.release();
    await scene.rest();

    expect(shop.branches()).toContain(head);
    expect((await scene.job('one')).closureReason).toBeUndefined();
  },
);
