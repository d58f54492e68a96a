import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  derivedId,
  giveFeedback,
  marker,
  observeChecks,
  requestCiRepair,
  runsOf,
  warningsOf,
} from '@syrus/domain';
import type { Files } from '@syrus/practice-forge';
import { Reconciler } from '@syrus/reconciler';
import { BlobNotFound, blobText } from '@syrus/storage';
import { itLong, temporaryDirectory, until } from '@syrus/testkit';
import { startLandingScene } from './landing.fixture';
import { startScene } from './rebasing.fixture';

/** Each line of a .code file is covered, unless it says "untested". */
const measure = `for file in *.code; do echo "SF:$PWD/$file"
  awk '{ print "DA:" NR "," ($0 != "untested") }' "$file"; echo end_of_record; done > lcov.info`;

function filesWith(coverage: object, grader: object = {}) {
  const config = {
    grade: { steps: [{ name: 'test', run: measure, ...grader }] },
    coverage: {
      sources: [{ artifact: 'lcov.info', format: 'lcov' }],
      threshold: { pr_lines: 80 },
      pr_comment: true,
      ...coverage,
    },
  };
  return { '.syrus.yml': JSON.stringify(config), 'base.code': 'tested\ntested\n' };
}

type Scene = Awaited<ReturnType<typeof startScene>>;

function helpersOf(
  scene: Pick<Scene, 'instance' | 'setAgent' | 'tell' | 'job' | 'look' | 'shop' | 'forge'>,
) {
  const { blobs, clock, readModels } = scene.instance.ports;
  const pullOf = async (id: string) =>
    scene.shop.pullRequest((await scene.job(id)).pullRequest!.number);
  const agentDoes = (script: string) =>
    scene.setAgent(`case $SYRUS_STEP in implement|respond|analyze_and_fix) ${script};; esac`);
  const runs = async (id: string) => (await readModels.workflows.ofJob(id)).flatMap(runsOf);
  return {
    pullOf,
    agentDoes,
    runs,
    comments: async (id: string) => scene.forge.comments((await pullOf(id)).number),
    async prompts(id: string) {
      const agents = (await runs(id)).flatMap(({ report }) => report.agent ?? []);
      return Promise.all(agents.map(({ promptBlob }) => blobText(blobs, promptBlob)));
    },
    async ask(id: string, script: string) {
      agentDoes(script);
      const textBlob = await blobs.put(JSON.stringify({ body: 'More.', inline: [] }));
      await scene.tell(id, (job) => giveFeedback(job, { author: 'admin', textBlob, bytes: 1 }, 10));
    },
    async failCi(id: string, script: string) {
      await scene.look(id);
      const { headSha, headBranch } = await pullOf(id);
      scene.shop.reportCheck(headBranch, { name: 'test', state: 'failure' });
      const head = {
        sha: headSha,
        checks: [{ name: 'test', state: 'failed', attempt: '1' } as const],
      };
      const base = { sha: scene.shop.head()!, checks: [] };
      const comparison = { head, baseBranch: 'main', base, earlierBases: [] };
      await scene.tell(id, (job) => observeChecks(job, comparison, clock.now()));
      const inputBlob = await blobs.put(JSON.stringify({ headSha, excused: [] }));
      const settings = { max_ci_repairs: 3, ci_grace_minutes: 5 };
      agentDoes(script);
      await scene.tell(id, (job) =>
        requestCiRepair(job, { headSha, inputBlob }, settings, clock.now()),
      );
    },
    /** Has the agent run the script, while Ann pushes the files. */
    async race(
      id: string,
      start: (id: string, script: string) => Promise<void>,
      script: string,
      files: Files,
    ) {
      const folder = temporaryDirectory();
      await start(
        id,
        `${script}; touch ${folder}/began; until [ -e ${folder}/go ]; do sleep 0.05; done`,
      );
      await until('the agent works', () => existsSync(join(folder, 'began')), 50_000);
      scene.shop.commit('ann', { branch: (await pullOf(id)).headBranch, files });
      writeFileSync(join(folder, 'go'), '');
    },
  };
}

itLong(
  'keeps one comment on what is pushed, compares with a landed base, and lets hit maps expire',
  async () => {
    const scene = await startLandingScene({ files: filesWith({}), settings: { auto_merge: true } });
    const { agentDoes, ask, comments, pullOf, race, runs } = helpersOf(scene);
    await scene.approved('landed', { 'landed.code': 'tested\ntested\n' });
    await scene.start();
    await scene.landed('landed');

    agentDoes(`printf 'tested\\nuntested\\nuntested\\ntested\\n' > 'a b.code'`);
    await scene.openJob('one');
    await scene.rest();
    const pull = await pullOf('one');
    const [posted] = await comments('one');
    expect(posted.body).toBe(`### Coverage of ${pull.headSha}

| | Covered |
| --- | --- |
| Lines | 75% (6 of 8), 25.0 points below the base |
| Changed lines | 50% (2 of 4) |

- **Missed:** Coverage of changed lines is 50% (2 of 4), below the threshold of 80%.

Changed lines that no test runs:

\`\`\`
a b.code: 2-3
\`\`\`

${marker('coverage', 'one')}`);

    // Someone pushes while the agent works, so the tree that goes out is not the one first analysed.
    await race('one', ask, `sed -i s/untested/tested/ 'a b.code'`, { 'ann.code': 'untested\n' });
    await scene.rest();
    expect((await scene.history('one'))[1]).toMatch(
      /coverage_pr_comment:succeeded .* push:failed /,
    );
    const edited = await comments('one');
    expect(edited.map(({ id }) => id)).toEqual([posted.id]);
    expect(edited[0].body).toContain(`Coverage of ${pull.headSha}`);
    expect(edited[0].body).toContain('| Changed lines | 80% (4 of 5) |');

    const { hitmapBlob } = (await runs('one')).find(({ report }) => report.coverage)!.report
      .coverage!;
    const reconciler = new Reconciler(scene.ports);
    async function hitmapAfter(days: number) {
      scene.instance.clock.advance(days * 86_400_000);
      await reconciler.prune();
      return blobText(scene.ports.blobs, hitmapBlob!);
    }
    expect(await hitmapAfter(6)).toContain('["a b.code",[1,4],[2,3]]');
    await expect(hitmapAfter(2)).rejects.toThrow(BlobNotFound);
  },
);

it('lets no CI repair publish blocked work, and tells the next agent why', async () => {
  const ci = `[ -e unmeasured ] && exit; ${measure}`;
  const scene = await startScene({ files: filesWith({ on_miss: 'block' }, { ci }) });
  const { comments, failCi, prompts } = helpersOf(scene);
  const pull = await scene.published('one', { 'one.code': 'tested\n' });
  const problem = async () => (await scene.job('one')).lastAttempt?.problem;
  async function repairCi(script: string) {
    await failCi('one', script);
    await scene.rest();
  }
  await scene.start();
  await repairCi('touch unmeasured');
  expect(pull.changedFiles()).toEqual(['one.code', 'unmeasured']);
  expect((await comments('one'))[0].body).toContain('lcov.info was not written by any grader');

  await repairCi('rm unmeasured; echo untested > two.code');
  expect((await problem())?.message).toContain('changed lines is 50% (1 of 2), below');

  scene.shop.commit('ann', { branch: pull.headBranch, files: { 'ann.txt': '' } });
  await repairCi('touch unmeasured');
  const repairs = (await prompts('one')).filter((prompt) => prompt.includes('CI fails on'));
  expect(repairs[2]).toContain('Changed lines that no test runs:\ntwo.code: 1');
  expect(await problem()).toMatchObject({
    code: 'coverage_missed',
    message: expect.stringContaining('lcov.info was not written'),
  });
  expect(pull.changedFiles()).toEqual(['ann.txt', 'one.code', 'unmeasured']);
});

it("judges a CI repair anew once it is moved onto someone's commits", async () => {
  const scene = await startScene({ files: filesWith({ on_miss: 'block' }) });
  const { failCi, race } = helpersOf(scene);
  const pull = await scene.published('one', { 'one.code': 'tested\n' });
  await scene.start();
  await race('one', failCi, 'touch repair', { 'ann.code': 'untested\n' });
  await scene.rest();
  expect(pull.changedFiles()).toEqual(['ann.code', 'one.code']);
  expect((await scene.job('one')).lastAttempt?.problem?.message).toContain('50% (1 of 2), below');
});

itLong('drops the warning of a miss that the commits of someone else have made good', async () => {
  const scene = await startScene({ files: filesWith({ threshold: { pr_lines: 60 } }) });
  const { ask, race } = helpersOf(scene);
  await scene.published('one', { 'one.code': 'tested\n' });
  await scene.start();
  await race('one', ask, 'echo untested > two.code', { 'ann.code': 'tested\n' });
  await scene.rest();
  const [workflow] = await scene.instance.ports.readModels.workflows.ofJob('one');
  expect(runsOf(workflow).flatMap(({ report }) => report.coverage?.misses ?? [])).toHaveLength(1);
  expect(warningsOf(workflow).filter((text) => text.includes('threshold'))).toEqual([]);
});

it('blocks on a committed report, which measures nothing', async () => {
  const files = filesWith({ on_miss: 'block' }, { run: 'true' });
  const scene = await startScene({ files });
  const { agentDoes } = helpersOf(scene);
  agentDoes(`echo tested > one.code; ${measure}`);
  await scene.start();
  await scene.openJob('one');
  await scene.rest();
  expect((await scene.job('one')).lastAttempt?.problem).toMatchObject({
    code: 'coverage_missed',
    message: expect.stringContaining(
      'The coverage report lcov.info was not written by any grader.',
    ),
  });
  expect(scene.shop.pullRequests()).toEqual([]);
});

itLong(
  'schedules one follow-up however often it misses or is cut off, and none for that one',
  async () => {
    const files = filesWith({ on_miss: 'schedule', schedule_prompt: 'Test it all.' });
    const scene = await startScene({ files });
    const { agentDoes, ask, comments, prompts, runs } = helpersOf(scene);
    const followUpId = derivedId('coverage', 'one');
    const addsUntested = 'echo untested > "$SYRUS_RUN_ID.code"';
    agentDoes(addsUntested);
    const posting = scene.github.faults.hold({ method: 'POST', path: '/comments' }, 'after');
    await scene.start();
    await scene.openJob('one');
    await posting.arrived;
    const replacing = scene.replaceExecutor();
    posting.release();
    await replacing;
    await until('it is published', async () => (await scene.job(followUpId)).lastAttempt, 50_000);
    await ask('one', addsUntested);
    await scene.rest();

    const opened = (await scene.instance.wholeLog()).filter(({ type }) => type === 'job.opened');
    expect(opened).toHaveLength(2);
    expect(await scene.job(followUpId)).toMatchObject({ stackedOn: 'one' });
    expect((await prompts(followUpId))[0]).toMatch(
      /Test it all\.\n\nThis follows JOB-\d+\. Coverage/,
    );
    expect((await comments(followUpId))[0].body).toContain('**Missed:**');
    expect(await comments('one')).toHaveLength(1);
    expect((await runs('one')).at(-1)?.report.remark).toMatch(/^JOB-\d+ is to raise the coverage/);
  },
);
