import type { ForgeDriver } from './driver.contract';
import { atAnyUpdate, followUpContract } from './follow-up.contract';
import { mergingContract } from './merging.contract';
import type { Issue, RepositoryForge, WantedPullRequest } from './ports';

const failsWith = (code: string) => ({ problem: { code, fix: expect.any(String) } });
const numbersOf = (items: { number: number }[]) => items.map(({ number }) => number);

export function describeForgeContract(name: string, start: () => Promise<ForgeDriver>): void {
  describe(`${name} keeps the forge contract`, () => {
    let driver: ForgeDriver;
    let repository: RepositoryForge;

    beforeEach(async () => {
      driver = await start();
      repository = driver.forge.repository(driver.fullName);
    });
    afterEach(() => driver.stop());

    async function labelledIssue(label = 'syrus'): Promise<number> {
      const number = await driver.openIssue('reporter', 'Title', 'Body');
      await driver.label(number, 'maintainer', label);
      return number;
    }

    async function want(headBranch: string, baseBranch = 'main'): Promise<WantedPullRequest> {
      const headSha = await driver.commit(headBranch);
      return { headBranch, headSha, baseBranch, title: 'Work', body: '', superseded: [] };
    }

    followUpContract(() => driver);
    mergingContract(() => driver);

    describe('branches and checks', () => {
      it.each(['main', 'release/1.x', 'ü#%2F{a}+&'])('follows the head of %s', async (branch) => {
        const first = await driver.commit(branch);
        expect(await repository.branchHead(branch)).toBe(first);
        const second = await driver.commit(branch);
        expect(await repository.branchHead(branch)).toBe(second);
      });

      it('fails for a missing branch', async () => {
        await expect(repository.branchHead('mai')).rejects.toMatchObject(
          failsWith('forge_not_found'),
        );
      });

      it("gives the latest state of one commit's checks, by name", async () => {
        const [base, head] = [await driver.commit('main'), await driver.commit('work')];
        await driver.reportCheck(head, 'test', 'failure');
        await driver.reportCheck(head, 'lint', 'pending');
        expect(await repository.checks(base)).toEqual([]);
        expect(await repository.checks(head)).toMatchObject([
          { name: 'lint', state: 'pending' },
          { name: 'test', state: 'failed' },
        ]);
        await driver.reportCheck(head, 'test', 'success');
        expect(await repository.checks(head)).toMatchObject([
          { state: 'pending' },
          { state: 'passed' },
        ]);
      });
    });

    describe('accounts and repositories', () => {
      it('names the account, and refuses a bad token', async () => {
        expect((await driver.forge.account()).login).toBe('worker');
        const refused = driver.connectWithBadToken().account();
        await expect(refused).rejects.toMatchObject(failsWith('forge_unauthorized'));
      });

      it('finds a repository, and says when there is none', async () => {
        expect(await driver.forge.findRepository(driver.fullName)).toMatchObject({
          fullName: driver.fullName,
          defaultBranch: 'main',
          canPush: true,
          archived: false,
        });
        const missing = driver.forge.findRepository('maintainer/missing');
        await expect(missing).rejects.toMatchObject(failsWith('forge_not_found'));
      });

      it('describes a renamed repository by id, though another took its name', async () => {
        const { externalId } = await driver.forge.findRepository(driver.fullName);
        await driver.renameRepository('maintainer/renamed');
        await driver.createRepository(driver.fullName);
        expect((await repository.describe(externalId)).fullName).toBe('maintainer/renamed');
      });

      it('reads and writes through a former name', async () => {
        const number = await labelledIssue();
        await driver.renameRepository('maintainer/renamed');
        await repository.ensureComment(number, '<!-- mark -->', 'Hello');
        expect(await repository.comments(number)).toHaveLength(1);
        expect(await repository.issue(number)).toMatchObject({ number });
        expect(await repository.ensurePullRequest(await want('work'))).toMatchObject({
          state: 'open',
        });
      });

      it('reads permissions', async () => {
        for (const permission of ['none', 'read', 'write', 'admin'] as const) {
          await driver.grant('colleague', permission);
          expect(await repository.permission('colleague')).toBe(permission);
        }
        expect(await repository.permission('unknown')).toBe('none');
      });

      it('never takes lost access for an absence', async () => {
        const number = await labelledIssue();
        await driver.grant('worker', 'none');
        const notFound = failsWith('forge_not_found');
        await expect(repository.issue(number)).rejects.toMatchObject(notFound);
        await expect(repository.labelledIssues('syrus')).rejects.toMatchObject(notFound);
        await expect(repository.permission('maintainer')).rejects.toMatchObject(notFound);
      });
    });

    describe('issues', () => {
      it('lists open labelled issues, oldest first, without pull requests', async () => {
        const [first, closed, last] = [
          await labelledIssue(),
          await labelledIssue(),
          await labelledIssue(),
        ];
        await labelledIssue('other');
        await driver.changeIssue(closed, 'close');
        await driver.comment(first, 'reporter', 'An update does not move it.');
        const pull = await repository.ensurePullRequest(await want('work'));
        await driver.label(pull.number, 'maintainer', 'syrus');

        expect(numbersOf(await repository.labelledIssues('SYRUS'))).toEqual([first, last]);
        expect(await repository.labelledIssues('unused')).toEqual([]);
      });

      it('matches a label whatever characters it has', async () => {
        for (const label of ['area:bot', 'a, b', 'c++ & {x}/50% #1?', 'prêt 🤖']) {
          const number = await labelledIssue(label);
          expect(numbersOf(await repository.labelledIssues(label))).toEqual([number]);
        }
      });

      it('reads an issue while open and closed, and no longer once deleted', async () => {
        const number = await labelledIssue();
        expect(await repository.issue(number)).toEqual({
          number,
          title: 'Title',
          body: 'Body',
          open: true,
          labels: ['syrus'],
          author: { login: 'reporter', isBot: false },
          url: expect.stringContaining(`/${driver.fullName}/issues/${number}`),
          createdAt: expect.any(String),
          updatedAt: expect.any(String),
        });
        await driver.changeIssue(number, 'close');
        expect((await repository.issue(number))?.open).toBe(false);
        await driver.changeIssue(number, 'delete');
        expect(await repository.issue(number)).toBeUndefined();
      });

      it('tells who labelled and who reopened, in order', async () => {
        const number = await labelledIssue();
        await driver.changeIssue(number, 'close');
        await driver.changeIssue(number, 'reopen');
        expect(await repository.issueEvents(number)).toMatchObject([
          { kind: 'labelled', label: 'syrus', actor: { login: 'maintainer' } },
          { kind: 'reopened', actor: { login: 'maintainer' } },
        ]);
      });

      it('gives the text as it stood when labelled', async () => {
        const number = await driver.openIssue('stranger', 'Draft', 'First');
        await driver.editIssue(number, 'stranger', 'Agreed', 'Second');
        await driver.label(number, 'maintainer', 'syrus');
        await driver.editIssue(number, 'stranger', 'Swapped', 'Third');
        await driver.editIssue(number, 'stranger', 'Swapped again', 'Fourth');

        const [labelling] = await repository.issueEvents(number);
        const issue = (await repository.issue(number)) as Issue;
        const text = await repository.issueTextAt(issue, labelling!.at);
        const body = driver.lacks.includes('bodyHistory') ? undefined : 'Second';
        expect(text).toEqual({ title: 'Agreed', body });
      });
    });

    describe('comments', () => {
      const marker = '<!-- syrus:note -->';
      const authorsOf = async (number: number) =>
        (await repository.comments(number)).map(({ author }) => author.login);

      it('posts once for each marker, even when asked twice at once', async () => {
        const number = await labelledIssue();
        const post = () => repository.ensureComment(number, marker, `Note ${marker}`);
        await Promise.all([post(), post()]);
        await post();
        await repository.ensureComment(number, '<!-- other -->', 'Other');
        const bodies = (await repository.comments(number)).map(({ body }) => body);
        expect(bodies).toEqual([`Note ${marker}`, 'Other\n\n<!-- other -->']);
      });

      it('posts although a stranger has pasted the marker', async () => {
        const number = await labelledIssue();
        await driver.comment(number, 'stranger', marker);
        await repository.ensureComment(number, marker, 'Note');
        await repository.ensureComment(number, marker, 'Note');
        expect(await authorsOf(number)).toEqual(['stranger', 'worker']);
      });

      it('edits our own comment in place, and never that of a stranger', async () => {
        const number = await labelledIssue();
        await driver.comment(number, 'stranger', marker);
        await repository.setComment(number, marker, 'First');
        const [, posted] = await repository.comments(number);
        await repository.setComment(number, marker, 'Second');
        expect(await repository.comments(number)).toMatchObject([
          { body: marker },
          { id: posted?.id, body: `Second\n\n${marker}` },
        ]);
      });

      it('posts although another of our comments quotes the marker', async () => {
        const number = await labelledIssue();
        await repository.ensureComment(number, '<!-- other -->', `You wrote: ${marker}`);
        await repository.ensureComment(number, marker, `${marker}\nNote`);
        await repository.ensureComment(number, marker, `${marker}\nNote`);
        const bodies = (await repository.comments(number)).map(({ body }) => body);
        expect(bodies).toEqual([`You wrote: ${marker}\n\n<!-- other -->`, `Note\n\n${marker}`]);
      });
    });

    describe('pull requests', () => {
      it('lists those that were opened since a time, in any state and with their bodies', async () => {
        const first = await repository.ensurePullRequest({ ...(await want('one')), body: 'First' });
        await repository.ensurePullRequest({ ...(await want('two')), body: 'Second' });
        await driver.changePullRequest(first.number, 'close');
        expect(await repository.pullRequestsSince('2000-01-01T00:00:00.000Z')).toMatchObject([
          { state: 'closed', headBranch: 'one', body: 'First' },
          { state: 'open', headBranch: 'two', body: 'Second' },
        ]);
        expect(await repository.pullRequestsSince('2999-01-01T00:00:00.000Z')).toEqual([]);
      });

      it('opens one, and afterwards adopts it even at a new head', async () => {
        const wanted = { ...(await want('work')), body: 'Closes #7' };
        const pull = await repository.ensurePullRequest(wanted);
        expect(pull).toEqual({
          number: expect.any(Number),
          url: expect.stringContaining(driver.fullName),
          state: 'open',
          author: { login: 'worker', isBot: false },
          headBranch: 'work',
          headSha: wanted.headSha,
          fromFork: false,
          baseBranch: 'main',
          baseSha: await repository.branchHead('main'),
          labels: [],
          updatedAt: expect.any(String),
          closesIssues: [7],
        });
        const moved = await want('work');
        const adopted = await repository.ensurePullRequest(moved);
        expect(adopted).toEqual(atAnyUpdate({ ...pull, headSha: moved.headSha }));
        expect(await repository.openPullRequests()).toEqual([atAnyUpdate(adopted)]);
      });

      it('opens one between two callers that race', async () => {
        const wanted = await want('work');
        const pulls = await Promise.all([1, 2].map(() => repository.ensurePullRequest(wanted)));
        expect(pulls[0]).toEqual(atAnyUpdate(pulls[1]!));
        expect(await repository.openPullRequests()).toHaveLength(1);
      });

      it.each([
        ['close', 'closed'],
        ['merge', 'merged'],
      ] as const)('does not open another after a person chose to %s it', async (change, state) => {
        const wanted = await want('work');
        const { number } = await repository.ensurePullRequest(wanted);
        await driver.changePullRequest(number, change);
        expect(await repository.ensurePullRequest(wanted)).toMatchObject({ number, state });
        expect((await repository.pullRequest(number)).state).toBe(state);
        expect(await repository.openPullRequests()).toEqual([]);
      });

      it('opens another when the closed one is superseded, or at an older head', async () => {
        const wanted = await want('work');
        const first = await repository.ensurePullRequest(wanted);
        await driver.changePullRequest(first.number, 'close');
        const second = await repository.ensurePullRequest({
          ...wanted,
          superseded: [first.number],
        });
        await driver.changePullRequest(second.number, 'close');
        const third = await repository.ensurePullRequest(await want('work'));
        expect(new Set(numbersOf([first, second, third])).size).toBe(3);
      });

      it('works with any legal branch names', async () => {
        const [head, base] = ['fix/a+b&c#1%2F{x}', 'rel/été+1&x=#'];
        await driver.commit(base);
        const wanted = await want(head, base);
        const pull = await repository.ensurePullRequest(wanted);
        expect(pull).toMatchObject({ headBranch: head, baseBranch: base });
        expect(await repository.ensurePullRequest(wanted)).toEqual(atAnyUpdate(pull));
      });

      it('reports a pull request that the forge rejects', async () => {
        const rejected = repository.ensurePullRequest(await want('work', 'missing'));
        await expect(rejected).rejects.toMatchObject(failsWith('forge_rejected'));
      });
    });
  });
}
