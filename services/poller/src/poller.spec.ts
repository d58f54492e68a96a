import { subjects } from '@syrus/contracts';
import {
  closeJob,
  configureRepository,
  createAdmin,
  issueJobId,
  jobs,
  repositories,
  setForgeCredential,
  users,
} from '@syrus/domain';
import { closedAfterTest } from '@syrus/projections/testing';
import { blobText } from '@syrus/storage';
import { until } from '@syrus/testkit';
import { startPoller } from '.';
import { Poller } from './poller';
import { never, startScene } from './poller.fixture';

let scene: Awaited<ReturnType<typeof startScene>>;
beforeEach(async () => void (scene = await startScene()));

describe('a labelled issue', () => {
  it('makes one Job under concurrent and repeated polls, which then cost no requests', async () => {
    const issue = scene.labelledIssue();
    await Promise.all([scene.poll(), scene.poll(), scene.poll()]);
    expect(await scene.polled(issue)).toEqual(['initial']);
    const [log, { length }] = [await scene.wholeLog(), scene.github.requests];
    expect(log.filter(({ type }) => type.startsWith('job.'))).toHaveLength(2);

    await scene.poll();
    expect(await scene.wholeLog()).toEqual(log);
    expect(scene.github.requests.slice(length).map(({ status }) => status)).toEqual([
      304, 304, 304, 304, 304, 304,
    ]);
  });

  it('is taken as it stood when labelled, also after its author reopens it, and without our token', async () => {
    const issue = scene.labelledIssue(`Say hello to ${scene.token}.`);
    const request = async () => {
      await scene.poll();
      const { title, bodyBlob } = (await scene.jobOf(issue))!.request;
      return [title, await blobText(scene.ports.blobs, bodyBlob)];
    };
    issue.edit('stranger', { title: 'Edited', body: 'Something else.' });
    expect(await request()).toEqual(['Greet', 'Say hello to [redacted].']);
    issue.close('stranger');
    issue.reopen('stranger');
    expect(await request()).toEqual(['Greet', 'Say hello to [redacted].']);
    issue.unlabel('maintainer', 'syrus');
    issue.label('maintainer', 'syrus');
    expect(await request()).toEqual(['Edited', 'Something else.']);
  });

  it("has no description if a stranger's edit has erased the labelled one", async () => {
    const issue = scene.labelledIssue();
    issue.edit('stranger', { body: 'Something else.' });
    issue.deleteEditHistory();
    await scene.poll();
    expect(
      await blobText(scene.ports.blobs, (await scene.jobOf(issue))!.request.bodyBlob),
    ).toContain('The description is left out');
  });

  it('starts nothing, with one warning, if its labeller may not triage', async () => {
    const issue = scene.remote.openIssue('stranger', { title: 'From a form', labels: ['syrus'] });
    await scene.poll();
    expect(await scene.polled(issue)).toBeUndefined();
    expect(scene.logLines).toEqual([expect.stringContaining('stranger labelled it')]);
  });

  it('belongs to its labeller if that is a user, and else to the default owner', async () => {
    const credential = { apiUrl: scene.github.apiUrl, secretId: '1', login: 'triager' };
    await scene.send(users, 'second', (user) => createAdmin(user, 'second'));
    await scene.send(users, 'second', (user) => setForgeCredential(user, credential));
    await scene.send(repositories, 'app', (known) =>
      configureRepository(known, { trigger_label: 'For Agents', default_owner: 'third' }),
    );
    const issues = ['triager', 'maintainer'].map((labeller) => {
      const issue = scene.remote.openIssue('triager', { title: 'Greet' });
      issue.label(labeller, 'for agents');
      return issue;
    });
    issues.push(scene.labelledIssue());
    await scene.poll();
    expect((await Promise.all(issues.map(scene.jobOf))).map((job) => job?.ownerId)).toEqual([
      'second',
      'third',
      undefined,
    ]);
  });

  it("waits while someone else's open pull request would close it", async () => {
    const issue = scene.labelledIssue();
    scene.remote.commit('maintainer', { branch: 'by-hand', files: { a: 'a' } });
    const pull = scene.remote.openPullRequest('maintainer', {
      head: 'by-hand',
      title: 'Greet',
      body: `Fixes #${issue.number}`,
    });
    pull.label('maintainer', 'syrus');
    await scene.poll();
    expect(await scene.polled(issue)).toBeUndefined();
    pull.close('maintainer');
    expect(await scene.polled(issue)).toEqual(['initial']);
  });

  it('is held back for as long as it has syrus-skip, whenever that was applied', async () => {
    const issue = scene.labelledIssue();
    for (const whileSkipped of [undefined, 'cancelled']) {
      issue.label('maintainer', 'Syrus-Skip');
      expect(await scene.polled(issue)).toBe(whileSkipped);
      issue.unlabel('maintainer', 'Syrus-Skip');
      expect(await scene.polled(issue)).toEqual(['initial']);
    }
  });

  it('passes on syrus-skip-prepare', async () => {
    const issue = await scene.openedJob();
    issue.label('maintainer', 'syrus-skip-prepare');
    expect(await scene.polled(issue)).toEqual(['initial']);
    expect((await scene.jobOf(issue))!.issue!.status.skipPrepare).toBe(true);
  });
});

describe('a Job', () => {
  it('is cancelled when its label is removed, and reopened by a new one', async () => {
    const issue = await scene.openedJob();
    issue.unlabel('maintainer', 'syrus');
    expect(await scene.polled(issue)).toBe('cancelled');
    issue.label('maintainer', 'syrus');
    expect(await scene.polled(issue)).toEqual(['initial']);
  });

  it('closes and reopens with its issue', async () => {
    const issue = await scene.openedJob();
    issue.close('maintainer');
    expect(await scene.polled(issue)).toBe('issue_closed');
    issue.reopen('maintainer');
    expect(await scene.polled(issue)).toEqual(['initial']);
    issue.delete();
    expect(await scene.polled(issue)).toBe('issue_closed');
  });

  it('reopens with its issue and needs no work, if the open pull request is its own', async () => {
    const { issue } = await scene.implementedJob();
    issue.close('maintainer');
    expect(await scene.polled(issue)).toBe('issue_closed');
    issue.reopen('maintainer');
    expect(await scene.polled(issue)).toEqual([]);
  });

  it('that an operator cancelled stays so through comments and rescans', async () => {
    const issue = await scene.openedJob();
    await scene.send(jobs, scene.idOf(issue), (job) => closeJob(job, 'cancelled'));
    issue.comment('stranger', 'Any news?');
    const { rescanIntervalMs, pollIntervalMs } = scene.ports.settings;
    for (let ms = 0; ms <= rescanIntervalMs; ms += pollIntervalMs) await scene.poll();
    expect(await scene.polled(issue)).toBe('cancelled');
  });

  it('is closed for good by a merge, though its issue is open and labelled again', async () => {
    const { issue, pull } = await scene.implementedJob();
    pull.merge('maintainer', 'squash');
    expect(await scene.polled(issue)).toBe('pr_merged');
    issue.reopen('maintainer');
    expect(await scene.polled(issue)).toBe('pr_merged');
  });

  it('gives the merge as its reason when that falls in the middle of a poll', async () => {
    const { issue, pull } = await scene.implementedJob();
    issue.unlabel('maintainer', 'syrus');
    const listing = scene.github.faults.hold({ path: '/pulls' }, 'after');
    const polled = scene.polled(issue);
    await listing.arrived;
    pull.merge('maintainer');
    listing.release();
    expect(await polled).toBe('pr_merged');
  });

  it('closes and reopens with its pull request, and is retried by a new label', async () => {
    const { issue, pull } = await scene.implementedJob();
    pull.close('maintainer');
    expect(await scene.polled(issue)).toBe('pr_closed');
    pull.reopen('maintainer');
    expect(await scene.polled(issue)).toEqual(['pr_settle']);
    pull.close('maintainer');
    issue.unlabel('maintainer', 'syrus');
    issue.label('maintainer', 'syrus');
    expect(await scene.polled(issue)).toEqual(['pr_settle', 'retry']);
  });

  it('adopts its pull request if a Run was cut off before reporting it', async () => {
    const { issue, pull } = await scene.implementedJob({ isReported: false });
    await scene.poll();
    expect((await scene.jobOf(issue))!.pullRequest).toMatchObject({
      number: pull.number,
      state: 'open',
    });
  });

  it('follows a renamed repository, even once its old name is reused', async () => {
    const [issue, oldName] = [await scene.openedJob(), scene.remote.fullName];
    scene.remote.rename('maintainer/renamed');
    const impostor = scene.github.createRepository(oldName, { permissions: { worker: 'write' } });
    impostor.openIssue('maintainer', { title: 'Unrelated' }).close('maintainer');

    expect(await scene.polled(issue)).toEqual(['initial']);
    expect((await scene.repository()).description).toMatchObject({
      fullName: 'maintainer/renamed',
      cloneUrl: scene.remote.cloneUrl,
    });
  });
});

describe('trouble at the forge', () => {
  it.each([401, 403, 404, 500])('closes nothing with status %i', async (status) => {
    const issue = await scene.openedJob();
    issue.close('maintainer');
    scene.github.faults.status({ path: /\/issues\/\d+$/ }, status);
    scene.github.faults.reply({ path: '/issues', times: 1 }, { json: [] });
    scene.github.faults.status({ path: '/issues' }, status);
    await expect(scene.poll()).rejects.toMatchObject({
      problem: { code: expect.stringMatching(/^forge_/) },
    });
    expect((await scene.jobOf(issue))!.closureReason).toBeUndefined();
  });

  it('with one issue holds up no other, and loses none', async () => {
    const [broken, sound] = [scene.labelledIssue(), scene.labelledIssue()];
    const fault = scene.github.faults.status({ path: `/issues/${broken.number}` }, 500);
    await expect(scene.poll()).rejects.toThrow('500');
    await expect(scene.poll()).rejects.toThrow('500');
    expect(await scene.jobOf(sound)).toBeDefined();
    fault.clear();
    expect(await scene.polled(broken)).toEqual(['initial']);
  });

  it('shows on the repository, and a rate limit is waited out in silence', async () => {
    const poller = new Poller(scene.ports);
    const pollUntil = (what: string, probe: () => Promise<unknown>) =>
      until(what, () => poller.startPolls(never).then(probe));
    const problem = async () => (await scene.repository()).pollProblem;
    scene.github.faults.retryAfter({ times: 1 }, 60);
    expect(await pollUntil('the limit shows', problem)).toMatchObject({
      code: 'forge_rate_limited',
    });

    const [issue, { length }] = [scene.labelledIssue(), scene.github.requests];
    await expect(scene.poll()).rejects.toThrow('rate limit');
    expect(scene.github.requests).toHaveLength(length);

    scene.clock.advance(60_001);
    await poller.startPolls(never);
    await until('polling works again', () => scene.logLines.join().includes('works again'));
    expect([await problem(), (await scene.jobOf(issue))?.number]).toEqual([undefined, 1]);
  });

  it('is not held against a token that replaced the refused one during the poll', async () => {
    const poller = new Poller(scene.ports);
    const stall = scene.github.faults.hold({ times: 1 });
    await poller.startPolls(never);
    await stall.arrived;
    scene.github.revokeToken(scene.token);
    const tokenSecretId = await scene.ports.secrets.put(
      scene.github.addAccount('maintainer').token,
    );
    const { repositoryId, forge, externalId, description, registeredBy } = await scene.repository();
    const data = { repositoryId, forge, externalId, description, registeredBy, tokenSecretId };
    await scene.send(repositories, repositoryId, () => [{ type: 'repository.registered', data }]);
    stall.release();
    await poller.pollsEnded();
    expect(scene.github.requests.at(-1)?.status).toBe(401);
    expect((await scene.repository()).pollProblem).toBeUndefined();
  });

  it('with one repository delays no other', async () => {
    const other = await scene.addRepository('other');
    const stall = scene.github.faults.hold({ path: `/repositories/${scene.remote.id}` });
    const settings = { ...scene.ports.settings, pollIntervalMs: 3_600_000 };
    closedAfterTest(await startPoller({ ...scene.ports, settings }));
    await stall.arrived;

    const { number } = other.openIssue('maintainer', { title: 'Greet', labels: ['syrus'] });
    const found = () => {
      scene.ports.broadcast.publish(subjects.pollNow);
      return scene.ports.streams.find(jobs, issueJobId('other', number));
    };
    expect(await until('the other has a Job', found)).toMatchObject({
      repositoryId: 'other',
    });
  });
});
