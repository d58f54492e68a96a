import { footingOf, isOurs, issueJobId, jobs, setDependencies } from '@syrus/domain';
import type { PracticeIssue } from '@syrus/practice-forge';
import { ancestryOf } from '@syrus/service-kit';
import { pollRepository } from './poll-repository';
import { never, startScene } from './poller.fixture';

async function startDependentScene() {
  const scene = await startScene();
  /** Polls, and gives why the Job waits, or else what it would build on. */
  async function footing(issue: PracticeIssue) {
    await scene.poll();
    const job = (await scene.jobOf(issue))!;
    const { hold, parent } = footingOf(job, await ancestryOf(scene.ports.streams, job));
    return hold?.message ?? parent?.branch ?? 'main';
  }
  const plainIssue = (body = '') => scene.remote.openIssue('maintainer', { title: 'First', body });
  const relabel = (issue: PracticeIssue) => {
    issue.unlabel('maintainer', 'syrus');
    issue.label('maintainer', 'syrus');
  };
  return { ...scene, footing, plainIssue, relabel };
}

it('waits for an issue that is not filed yet, then for one with no Job, until that closes', async () => {
  const { footing, labelledIssue, plainIssue } = await startDependentScene();
  const child = labelledIssue('Depends on: #2');
  expect(await footing(child)).toContain('#2, which does not exist');
  const parent = plainIssue();
  expect(await footing(child)).toContain('#2, which is open and has no Job');
  parent.close('maintainer');
  expect(await footing(child)).toBe('main');
  parent.reopen('maintainer');
  expect(await footing(child)).toContain('has no Job');
});

it('holds for a parent that was closed unmerged, until its issue is closed', async () => {
  const { footing, labelledIssue, implementedJob } = await startDependentScene();
  const { issue, pull } = await implementedJob();
  const child = labelledIssue('Depends on: #1');
  expect(await footing(child)).toBe('syrus/issue-1-1');
  pull.close('maintainer');
  expect(await footing(child)).toContain('JOB-1, which was closed (pr_closed) without a merge');
  issue.close('maintainer');
  expect(await footing(child)).toBe('main');
});

it("takes a pull request's number for its Job, and waits for the merge of a person's", async () => {
  const { footing, labelledIssue, implementedJob, remote } = await startDependentScene();
  const { pull } = await implementedJob();
  expect(await footing(labelledIssue(`Depends on: ${pull.url}`))).toBe('syrus/issue-1-1');

  remote.commit('maintainer', { branch: 'mine', files: { 'mine.txt': '' } });
  const theirs = remote.openPullRequest('maintainer', { head: 'mine', title: 'Mine' });
  const child = labelledIssue(`Depends on: #${theirs.number}`);
  expect(await footing(child)).toContain('is open');
  theirs.close('maintainer');
  expect(await footing(child)).toContain('closed without a merge');
  theirs.reopen('maintainer');
  theirs.merge('maintainer');
  expect(await footing(child)).toBe('main');
});

it('never takes a failed read for an answer', async () => {
  const { footing, labelledIssue, plainIssue, github, jobOf, poll } = await startDependentScene();
  expect(await footing(labelledIssue('Depends on: secret/place#1'))).toContain('could not be read');

  const parent = plainIssue();
  const child = labelledIssue(`Depends on: #${parent.number}`);
  const failReads = () => github.faults.status({ path: '/issues/2' }, 502);
  failReads();
  await poll();
  expect((await jobOf(child))!.dependencies![0]!.seen).toBeUndefined();
  github.faults.clear();
  expect(await footing(child)).toContain('has no Job');
  failReads();
  await expect(poll()).rejects.toMatchObject({ problem: { code: 'forge_unavailable' } });
  expect((await jobOf(child))!.dependencies![0]!.seen).toEqual({ state: 'open' });
});

it('follows an issue of a repository that is not registered', async () => {
  const { footing, labelledIssue, github } = await startDependentScene();
  const library = github.createRepository('maintainer/library', {
    permissions: { worker: 'read' },
  });
  const parent = library.openIssue('maintainer', { title: 'Export it' });
  const child = labelledIssue('Blocked by: maintainer/library#1');
  expect(await footing(child)).toContain('maintainer/library#1, which is open');
  parent.close('maintainer');
  expect(await footing(child)).toBe('main');
});

it("ignores an edit until a new labelling, and keeps an operator's list when reopened", async () => {
  const { footing, labelledIssue, plainIssue, relabel, send, idOf, poll } =
    await startDependentScene();
  plainIssue();
  plainIssue();
  const child = labelledIssue('Depends on: #1');
  child.edit('stranger', { body: 'Depends on: #2' });
  expect(await footing(child)).toContain('#1,');

  await send(jobs, idOf(child), (job) => setDependencies(job, []));
  child.close('stranger');
  await poll();
  child.reopen('stranger');
  expect(await footing(child)).toBe('main');

  relabel(child);
  expect(await footing(child)).toContain('#2,');
});

it.each([
  ['Depends on: #1', /cycle: \S+#1 → \S+#1\./],
  [`Depends on: ${Array.from({ length: 51 }, (_, n) => `#${n + 2}`)}`, /at most 50 .* 51 are/],
])('refuses a labelled issue with one comment, until it is mended (%#)', async (body, reason) => {
  const { labelledIssue, polled, relabel } = await startDependentScene();
  const issue = labelledIssue(body);
  for (let polls = 0; polls < 3; polls++) expect(await polled(issue)).toBeUndefined();
  expect(issue.comments).toMatchObject([{ body: expect.stringMatching(reason) }]);
  expect(isOurs(issue.comments[0]!.body)).toBe(true);

  issue.edit('stranger', { body: 'Nothing comes first.' });
  expect(await polled(issue)).toBeUndefined();
  relabel(issue);
  expect(await polled(issue)).toEqual(['initial']);
  expect(issue.comments).toHaveLength(1);
});

it('names a cycle across repositories, also through one that was registered later', async () => {
  const { labelledIssue, remote, addRepository, poll, ports } = await startDependentScene();
  const nextName = remote.fullName.replace(/\d+$/, (count) => String(Number(count) + 1));
  labelledIssue(`Depends on: ${nextName}#1`);
  await poll();
  const body = `Depends on: ${remote.fullName}#1`;
  const other = await addRepository('other');
  await poll();
  const issue = other.openIssue('maintainer', { title: 'Back', body, labels: ['syrus'] });
  await pollRepository(ports, 'other', never);

  expect(issue.comments[0]!.body).toContain(
    `${nextName}#1 → JOB-1 (${remote.fullName}#1) → ${nextName}#1`,
  );
  expect(await ports.streams.find(jobs, issueJobId('other', 1))).toBeUndefined();
});

it('leaves a Job as it was when a new labelling would close a cycle', async () => {
  const { labelledIssue, poll, relabel, jobOf } = await startDependentScene();
  const parent = labelledIssue();
  labelledIssue('Depends on: #1');
  await poll();
  const before = await jobOf(parent);
  parent.edit('stranger', { body: 'Depends on: #2' });
  relabel(parent);
  await poll();
  expect(await jobOf(parent)).toEqual(before);
  expect(parent.comments[0]!.body).toContain('→ JOB-2');
});
