import { until } from '@syrus/testkit';
import type { ForgeDriver } from './driver.contract';
import type { PullRequest, ReactionTarget, RepositoryForge } from './ports';

export type Acted<Result = void> = Result | Promise<Result>;

/** What else the suite needs for all that happens to an open pull request. */
export interface FollowUpDriver {
  /** Commits the file's new text, making the branch from `main` if need be. */
  write(branch: string, path: string, text: string): Acted<string>;
  deleteBranch(branch: string): Acted;
  /** Makes a fork that `worker` can write to, with a commit on that branch. */
  fork(owner: string, branch: string): Acted<{ fullName: string; headSha: string }>;
  draftReview(
    pullNumber: number,
    login: string,
    comments: { path: string; line?: number; body: string }[],
  ): Acted<{
    submit(verdict: 'commented' | 'approved' | 'changes_requested'): Acted;
    dismiss(): Acted;
  }>;
  reply(pullNumber: number, login: string, commentId: string, body: string): Acted;
  deleteComment(pullNumber: number, commentId: string): Acted;
  /** The logins of those who have reacted. A review is named by its `id`. */
  reactors(pullNumber: number, target: ReactionTarget): Acted<string[]>;
}

/** A forge may take in the head's push after the pull request has opened, which updates it. */
export function atAnyUpdate(pull: PullRequest): PullRequest {
  return { ...pull, updatedAt: expect.any(String) };
}

export function followUpContract(driverOf: () => ForgeDriver): void {
  describe('an open pull request', () => {
    const wanted = {
      headBranch: 'work',
      baseBranch: 'main',
      title: 'Work',
      body: '',
      superseded: [],
    };
    let driver: ForgeDriver;
    let repository: RepositoryForge;
    let pull: PullRequest;
    let number: number;
    const read = () => repository.pullRequest(number);

    beforeEach(async () => {
      driver = driverOf();
      repository = driver.forge.repository(driver.fullName);
      const headSha = await driver.write('work', 'a.txt', 'one\ntwo\n');
      pull = await repository.ensurePullRequest({ ...wanted, headSha });
      ({ number } = pull);
    });

    it('has a mergeability that is unknown at first after each change', async () => {
      const readUntil = async (last: string) => {
        const seen = [(await read()).mergeability];
        await until(
          `it is ${last}`,
          async () => seen.push((await read()).mergeability) && seen.at(-1) === last,
        );
        return seen;
      };
      await driver.write('main', 'b.txt', 'Apart');
      expect([...new Set(await readUntil('mergeable'))]).toEqual(['unknown', 'mergeable']);
      const { updatedAt } = await read();
      await driver.write('main', 'a.txt', 'Theirs');
      expect((await readUntil('conflicted'))[0]).toBe('unknown');
      expect((await read()).updatedAt).toBe(updatedAt);
    });

    it('shows a review once it is submitted, and is updated only then', async () => {
      const comments = [{ path: 'a.txt', line: 2, body: 'Why?' }];
      const late = await driver.draftReview(number, 'maintainer', comments);
      expect([await repository.reviews(number), await repository.reviewComments(number)]).toEqual([
        [],
        [],
      ]);
      if (!driver.lacks.includes('quietDrafts'))
        expect((await read()).updatedAt).toBe(pull.updatedAt);

      const early = await driver.draftReview(number, 'colleague', []);
      await early.submit('approved');
      await late.submit('changes_requested');
      const reviews = await repository.reviews(number);
      expect(reviews).toMatchObject([
        { author: { login: 'colleague' }, state: 'approved', commitSha: pull.headSha },
        { author: { login: 'maintainer' }, state: 'changes_requested' },
      ]);
      expect((await read()).updatedAt).toBe(reviews[1]!.submittedAt);
      expect(await repository.reviewComments(number)).toMatchObject([
        { ...comments[0], reviewId: reviews[1]!.id, diffHunk: expect.stringMatching(/\+two$/) },
      ]);
      await early.dismiss();
      expect((await repository.reviews(number))[0]!.state).toBe('dismissed');
    });

    it("shows our own account's draft as pending, which cannot become an approval", async () => {
      const draft = await driver.draftReview(number, 'worker', []);
      await expect(async () => draft.submit('approved')).rejects.toThrow('your own');
      expect(await repository.reviews(number)).toMatchObject([
        { state: 'pending', submittedAt: undefined },
      ]);
    });

    it('keeps threads, and the lines of a comment that a push has outdated', async () => {
      const comments = [
        { path: 'a.txt', line: 2, body: 'Line' },
        { path: 'a.txt', body: 'File' },
      ];
      await (await driver.draftReview(number, 'maintainer', comments)).submit('commented');
      const [first] = await repository.reviewComments(number);
      expect(first).toMatchObject({ line: 2, isOutdated: false });
      await driver.reply(number, 'colleague', first!.id, 'Agreed');
      await driver.write('work', 'a.txt', 'one\n');
      const listed = await repository.reviewComments(number);
      expect(
        listed.map(({ line, isOutdated, inReplyToId }) => [line, isOutdated, inReplyToId]),
      ).toEqual([
        [2, true, undefined],
        [undefined, false, undefined],
        [2, true, first!.id],
      ]);
    });

    it('gets one reaction to each comment, and none to one that is gone', async () => {
      await driver.comment(number, 'maintainer', 'Hello');
      await (
        await driver.draftReview(number, 'maintainer', [{ path: 'a.txt', body: 'Hm' }])
      ).submit('commented');
      const targets = [
        { kind: 'comment', id: (await repository.comments(number))[0]!.id },
        { kind: 'review_comment', id: (await repository.reviewComments(number))[0]!.id },
      ] as const;
      for (const target of targets) {
        await repository.ensureReaction(target);
        await repository.ensureReaction(target);
        expect(await driver.reactors(number, target)).toEqual(['worker']);
        await driver.deleteComment(number, target.id);
        await repository.ensureReaction(target);
      }
      await driver.grant('worker', 'none');
      await expect(repository.ensureReaction(targets[0])).rejects.toMatchObject({
        problem: { code: 'forge_not_found' },
      });
    });

    it("gets one reaction to a review's own text", async () => {
      await (
        await driver.draftReview(number, 'maintainer', [{ path: 'a.txt', body: 'Hm' }])
      ).submit('commented');
      const { id, reactionId } = (await repository.reviews(number))[0]!;
      const target = { kind: 'review', id: reactionId } as const;
      await repository.ensureReaction(target);
      await repository.ensureReaction(target);
      expect(await driver.reactors(number, { kind: 'review', id })).toEqual(['worker']);
      await driver.grant('worker', 'none');
      await expect(repository.ensureReaction(target)).rejects.toMatchObject({
        problem: { code: 'forge_not_found' },
      });
    });

    it('takes another base, and keeps it once it is closed', async () => {
      await driver.write('parent', 'b.txt', 'Parent');
      await expect(repository.ensurePullRequestBase(number, 'missing')).rejects.toMatchObject({
        problem: { code: 'forge_rejected' },
      });
      await repository.ensurePullRequestBase(number, 'parent');
      expect(await read()).toMatchObject({ state: 'open', baseBranch: 'parent' });
      await (driver.lacks.includes('closingWithBase')
        ? driver.changePullRequest(number, 'close')
        : driver.deleteBranch('parent'));
      await repository.ensurePullRequestBase(number, 'main');
      expect(await read()).toMatchObject({ state: 'closed', baseBranch: 'parent' });
    });

    it('has its text edited, also once it is closed', async () => {
      await repository.editPullRequestBody(number, () => Promise.resolve('One'));
      await repository.ensurePullRequestClosed(number);
      await repository.editPullRequestBody(number, (body) => Promise.resolve(`${body}, two`));
      expect(await read()).toMatchObject({ state: 'closed', body: 'One, two' });
    });

    it.each(['closed', 'merged'])('is %s after being closed by us', async (state) => {
      if (state === 'merged') await driver.changePullRequest(number, 'merge');
      await repository.ensurePullRequestClosed(number);
      await repository.ensurePullRequestClosed(number);
      expect((await read()).state).toBe(state);
    });

    it.each(['worker', 'maintainer'])(
      'is not taken for one from the same branch in a fork of %s',
      async (owner) => {
        const { fullName: headRepository, headSha } = await driver.fork(owner, 'work');
        const fromFork = { ...wanted, headRepository, headSha, body: '<!-- mark -->' };
        if (owner === 'maintainer' && driver.lacks.includes('ownForks')) {
          const rejected = { problem: { code: 'forge_rejected' } };
          return expect(repository.ensurePullRequest(fromFork)).rejects.toMatchObject(rejected);
        }
        const opened = await repository.ensurePullRequest(fromFork);
        expect(opened).toMatchObject({ number: number + 1, fromFork: true, headSha });
        expect(await repository.ensurePullRequest(fromFork)).toEqual(atAnyUpdate(opened));
        expect(
          await repository.markedPullRequests('work', '<!-- mark -->', headRepository),
        ).toEqual([atAnyUpdate(opened)]);
        expect(await repository.markedPullRequests('work', '<!-- mark -->')).toEqual([]);
      },
    );
  });
}
