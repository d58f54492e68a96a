import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isSpeculation, runsOf } from '@syrus/domain';
import type { PracticePullRequest } from '@syrus/practice-forge';
import { itLong, temporaryDirectory, until } from '@syrus/testkit';
import { type LandingOptions, startLandingScene } from './landing.fixture';

/** Job `a` adds `a.part`. A tree is named by its parts, such as `ab`, and fails with `bad.txt`. */
async function startScene({ settings, env }: LandingOptions = {}, moreGraders: object[] = []) {
  const folder = temporaryDirectory();
  const named = `tree=$(ls *.part 2>/dev/null | cut -c1 | tr -d '\\n')`;
  const noting = (list: string) => `${named}; echo "$tree" >> ${folder}/${list}`;
  const run = `${noting('graded')}; while test -e "${folder}/hold-$tree"; do sleep 0.05; done; test ! -e bad.txt`;
  const more = moreGraders.map((grader) => ({ name: 'more', run: noting('more'), ...grader }));
  const config = {
    prepare: [noting('prepared')],
    grade: { max_iterations: 1, steps: [{ name: 'check', run }, ...more] },
  };
  const scene = await startLandingScene({
    settings: { max_concurrent_workflows: 5, ...settings },
    env,
    files: { '.syrus.yml': JSON.stringify(config) },
  });
  const workflows = async (jobId: string) => {
    await scene.ports.readModels.catchUp();
    return scene.ports.readModels.workflows.ofJob(jobId, { withSpeculations: true });
  };
  const noted = (list: string) =>
    existsSync(join(folder, list))
      ? (readFileSync(join(folder, list), 'utf8').match(/.+/g) ?? [])
      : [];
  return {
    ...scene,
    config,
    noted,
    workflows,
    hold: (tree: string) => writeFileSync(join(folder, `hold-${tree}`), ''),
    release: (tree: string) => rmSync(join(folder, `hold-${tree}`)),
    grading: (tree: string) => until(`${tree} is graded`, () => noted('graded').includes(tree)),
    enqueue: (jobId: string, files = {}) =>
      scene.approved(jobId, { [`${jobId}.part`]: jobId, ...files }),
    speculated: (jobId: string, state: string) =>
      until(`the speculation of ${jobId} is ${state}`, async () => {
        const { speculation } = (await scene.entry(jobId)) ?? {};
        return speculation?.state === state && speculation;
      }),
    /** The report of its landing's last grade, whose log must say the same. */
    async landingGrade(jobId: string) {
      const landing = (await workflows(jobId)).findLast(({ order }) => order.lands)!;
      const { id, report } = landing.steps.findLast(({ kind }) => kind === 'grade')!.runs.at(-1)!;
      const log = (await scene.ports.output.read(id, 0, 100)).map(({ text }) => text).join('');
      const reused = report.passedGrade?.reused;
      expect(log).toContain(reused ? `(${reused.path}): Run ${reused.runId}` : report.whyGraded);
      return report;
    },
    /** By an agent, and graded in the review phase. */
    async implemented(jobId: string) {
      scene.setAgent(`echo ${jobId} > ${jobId}.part`);
      await scene.openJob(jobId);
      await scene.rest();
    },
  };
}

describe('speculation', () => {
  it('lands queued Jobs with no second grade and no push, also behind one that has just landed', async () => {
    const onlyForB = { when_files_changed: ['b.part'] };
    const scene = await startScene({ env: { SYRUS_MAX_RUNS: '2' } }, [onlyForB]);
    const pulls = [await scene.enqueue('a'), await scene.enqueue('b')];
    for (const tree of ['a', 'ab']) scene.hold(tree);
    await scene.start();
    await scene.grading('a');
    await scene.grading('ab');
    await scene.speculated('b', 'running');
    pulls.push(await scene.enqueue('c'));
    const heads = pulls.map(({ headSha }) => headSha);
    await until('c is admitted', async () => (await scene.workflows('c')).length > 0);
    scene.release('a');
    await scene.speculated('c', 'passed');
    scene.release('ab');
    await scene.landed('a', 'b', 'c');

    // With two slots, either speculation may be stopped for a Step of the first, and start over.
    for (const list of ['prepared', 'graded']) {
      expect(new Set(scene.noted(list))).toEqual(new Set(['a', 'ab', 'abc']));
    }
    expect(new Set(scene.noted('more'))).toEqual(new Set(['ab']));
    expect(pulls.map(({ headSha }) => headSha)).toEqual(heads);
    expect(scene.agentCalls()).toEqual([]);
    for (const jobId of ['b', 'c']) {
      const speculation = (await scene.workflows(jobId)).find(({ order }) => isSpeculation(order))!;
      const reused = { path: 'speculative_tree', runId: runsOf(speculation).at(-1)!.id };
      expect((await scene.landingGrade(jobId)).passedGrade).toMatchObject({ reused });
      expect(speculation.checkpointBlobs).toEqual([]);
      expect((await scene.history(jobId)).join()).not.toContain('speculative_grade');
    }
    const workspaces = join(scene.ports.settings.dataDirectory, 'workspaces');
    await until('no workspace is left', () => readdirSync(workspaces).length === 0);
  });

  itLong('keeps to its window, and stands through the push that protection demands', async () => {
    const scene = await startScene({ settings: { landing_window: 2 } });
    const { shop } = scene;
    shop.protect('main', { requiredChecks: ['ci'], requiresUpToDate: true });
    const pulls = [await scene.enqueue('a'), await scene.enqueue('b'), await scene.enqueue('c')];
    const passCheck = ({ headSha }: PracticePullRequest) =>
      shop.reportCheck(headSha, { name: 'ci', state: 'success' });
    pulls.forEach(passCheck);
    const heads = pulls.map(({ headSha }) => headSha);
    for (const tree of ['a', 'ab']) scene.hold(tree);
    await scene.start();
    await scene.grading('a');
    await scene.grading('ab');
    expect((await scene.entry('c'))!.speculation).toBeUndefined();
    scene.release('ab');
    await scene.speculated('c', 'passed');
    scene.release('a');

    for (const index of [1, 2]) {
      await until('it is brought up to date', () => pulls[index]!.headSha !== heads[index]);
      await scene.rest();
      passCheck(pulls[index]!);
      await until('it is merged', async () => {
        scene.instance.clock.advance(5000);
        await scene.rest();
        return pulls[index]!.state === 'merged';
      });
    }
    await scene.landed('a', 'b', 'c');
    expect(pulls[0]!.headSha).toBe(heads[0]);
    expect(scene.noted('graded').sort()).toEqual(['a', 'ab', 'abc']);
    expect((await scene.landingGrade('c')).passedGrade?.reused?.path).toBe('speculative_tree');
  });

  it('goes on at once without one that fails or conflicts, and blames it only in its turn', async () => {
    const scene = await startScene();
    await scene.enqueue('a', { 'list.txt': 'one\n' });
    await scene.enqueue('b', { 'bad.txt': '' });
    await scene.enqueue('c', { 'list.txt': 'other\n' });
    await scene.enqueue('d');
    scene.hold('a');
    await scene.start();
    expect(await scene.speculated('d', 'passed')).toMatchObject({ ahead: ['a'] });
    expect((await scene.speculated('b', 'failed')).problem).toMatchObject({
      message: 'Required graders failed on top of main and what is ahead of it: check.',
    });
    expect((await scene.speculated('c', 'failed')).problem).toMatchObject({
      code: 'landing_conflict',
      message: expect.stringContaining('list.txt'),
    });
    expect([await scene.history('b'), (await scene.entry('b'))!.setback]).toEqual([[], undefined]);

    scene.release('a');
    await scene.landed('a', 'd');
    expect((await scene.entry('b'))!.setback).toBeDefined();
    // By now `c` may have been rebased, and have landed too.
    const landed = scene.shop.files().filter((file) => file !== 'c.part');
    expect(landed).toEqual(['.syrus.yml', 'a.part', 'd.part', 'list.txt']);
    expect(scene.noted('graded').filter((tree) => tree === 'ad')).toHaveLength(1);
  });

  it('does not blame a Job for the fault of one ahead, nor take its graders from there', async () => {
    const scene = await startScene();
    await scene.enqueue('a', { 'bad.txt': '', '.syrus.yml': 'grade: []' });
    await scene.enqueue('b');
    scene.hold('a');
    await scene.start();
    await scene.speculated('b', 'failed');
    scene.release('a');
    await scene.landed('b');
    expect(scene.shop.files()).toEqual(['.syrus.yml', 'b.part', 'list.txt']);
    expect(await scene.history('b')).toEqual([
      expect.stringMatching(/^(?!.*failed).*auto_merge:succeeded$/),
      'pr_settle:succeeded',
    ]);
  });

  itLong('counts as queued until an executor takes it, so that no head waits for it', async () => {
    const scene = await startScene({ env: { SYRUS_MAX_RUNS: '1' } });
    await scene.enqueue('a');
    scene.hold('a');
    await scene.start();
    await scene.grading('a');
    await scene.enqueue('b');
    await until('it is admitted', async () => (await scene.workflows('b')).length > 0);
    await scene.enqueue('c');
    await until('the queue has planned again', async () => (await scene.entry('c'))?.speculation);
    expect((await scene.entry('b'))!.speculation!.state).toBe('queued');
  });

  itLong(
    'is stopped for other work, starts over, and is no grade for graders that came since',
    async () => {
      const scene = await startScene({ settings: { max_concurrent_workflows: 2 } });
      const steps = [...scene.config.grade.steps, { name: 'new', run: 'true' }];
      await scene.enqueue('a', { '.syrus.yml': JSON.stringify({ grade: { steps } }) });
      await scene.enqueue('b');
      for (const tree of ['a', 'ab']) scene.hold(tree);
      await scene.start();
      await scene.grading('ab');
      await scene.openJob('other');
      await until('the other is done', async () => (await scene.job('other')).work.length === 0);
      scene.release('ab');
      await scene.speculated('b', 'passed');
      const [speculation] = await scene.workflows('b');
      expect(runsOf(speculation).map(({ problem }) => problem?.code)).toEqual([
        'preempted',
        undefined,
      ]);

      scene.release('a');
      await scene.landed('a', 'b');
      expect((await scene.landingGrade('b')).whyGraded).toContain('other required graders');
    },
  );
});

describe("a review's grade", () => {
  itLong(
    'stands for a landing on the same base, and on a newer one only if rebases are trusted',
    async () => {
      const scene = await startScene();
      await scene.start();
      const land = async (jobId: string) => {
        await scene.approve(jobId);
        await scene.landed(jobId);
        const { passedGrade, whyGraded } = await scene.landingGrade(jobId);
        return passedGrade?.reused?.path ?? whyGraded;
      };
      for (const jobId of ['a', 'b', 'c']) await scene.implemented(jobId);
      expect(await land('a')).toBe('same_tree');
      expect(await land('b')).toBe(
        'No Run has passed this tree, and trust_clean_rebase_grade is off.',
      );
      await scene.configure({ trust_clean_rebase_grade: true });
      await scene.replaceExecutor();
      expect(await land('c')).toBe('clean_rebase_carry_forward');
      expect(scene.noted('graded')).toEqual(['a', 'b', 'c', 'ab']);
    },
  );

  itLong(
    'does not stand for a grader of the landing phase, whose own grade a second attempt reuses',
    async () => {
      const scene = await startScene({}, [{ phases: ['landing'] }]);
      await scene.start();
      await scene.implemented('a');
      scene.hold('a');
      await scene.approve('a');
      await until('it is graded again', () => scene.noted('graded').length === 2);
      const pull = scene.shop.pullRequest((await scene.job('a')).pullRequest!.number);
      pull.label('maintainer', 'syrus-no-automerge');
      scene.release('a');
      await scene.rest();
      expect((await scene.landingGrade('a')).whyGraded).toMatch(/did not include more\.$/);

      pull.unlabel('maintainer', 'syrus-no-automerge');
      await scene.rest({ advancingMs: 60_000 });
      await scene.landed('a');
      expect((await scene.landingGrade('a')).passedGrade?.reused?.path).toBe('exact_head');
      expect(scene.noted('more')).toEqual(['a']);
    },
  );
});
