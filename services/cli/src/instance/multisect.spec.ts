import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startApi } from '@syrus/api';
import {
  activeSteps,
  claimRun,
  latestRun,
  multisectResultOf,
  pause,
  repositories,
  resumeEntry,
  stopEntry,
  unpause,
  type Workflow,
  workflows,
} from '@syrus/domain';
import { claimant } from '@syrus/domain/testing';
import { confirmRetries, planRetries } from '@syrus/projections';
import { closedAfterTest } from '@syrus/projections/testing';
import { Reconciler } from '@syrus/reconciler';
import { HttpServer } from '@syrus/service-kit';
import { itLong, temporaryDirectory, until } from '@syrus/testkit';
import { Command } from 'commander';
import { registerEpic } from '../commands/epic';
import { registerJob } from '../commands/job';
import { sectionsOf, startTrain, type Story } from './multisect.fixture';

type Scene = Awaited<ReturnType<typeof startTrain>>;
const admin = { by: 'admin' };
afterEach(() => jest.restoreAllMocks());

const verdictsOf = (train: Workflow) =>
  sectionsOf(train).map((step) => latestRun(step).report.sectionVerdict);
const searchOf = ({ steps }: Workflow) =>
  steps.flatMap(({ kind }) => /^multisect_(.*)/.exec(kind)?.[1] ?? []).join(' ');
/** Of each section, in their order: what became of each of its Runs. */
const fatesOf = (train: Workflow) =>
  sectionsOf(train)
    .toSorted((left, right) => left.branch!.index - right.branch!.index)
    .map(({ runs }) => runs.map(({ problem, state }) => problem?.code ?? state).join(' '));

async function failedTrain(story: Story) {
  const scene = await startTrain(story);
  await scene.start();
  return { ...scene, last: await scene.failed() };
}

/** Resolves to a function that runs a command, and gives its output. */
async function startCli({ ports }: Scene) {
  const adminToken = 'admin-token-for-tests';
  const server = closedAfterTest(await HttpServer.open(ports.settings));
  ports.metrics.clear();
  closedAfterTest(await startApi(ports, { adminToken, server }));
  jest.replaceProperty(process, 'env', { SYRUS_URL: server.url, SYRUS_TOKEN: adminToken });
  return async (...words: string[]) => {
    let output = '';
    const write = jest.spyOn(process.stdout, 'write').mockImplementation((text) => {
      output += String(text);
      return true;
    });
    const program = new Command();
    registerEpic(program);
    registerJob(program);
    await program.parseAsync(words, { from: 'user' });
    write.mockRestore();
    return output;
  };
}

function isAlive(processId: number) {
  try {
    return process.kill(processId, 0);
  } catch {
    return false;
  }
}

itLong('finds a culprit in the last section, on two executors at once, and shows it', async () => {
  const scene = await startTrain({
    members: ['a', 'b', 'c'],
    failsIf: '[ -f c ]',
    grader: { base_retry: 'bash test.sh {files}' },
    env: { SYRUS_MAX_RUNS: '1', SYRUS_PORT: '0' },
  });
  scene.holdSections();
  await scene.start();
  await scene.addExecutor('second');
  await scene.sectionsBegun(2);
  const running = sectionsOf(await scene.train()).flatMap((step) => latestRun(step).claimant ?? []);
  expect(new Set(running.map(({ executorId }) => executorId)).size).toBe(2);
  scene.releaseSections();
  const train = await scene.failed();

  const result = multisectResultOf(train)!;
  expect(result).toMatchObject({ outcome: 'culprit', jobIds: ['c'], grader: 'unit' });
  expect(result.message).toContain('JOB-3, for "list.txt > total"');
  expect(searchOf(train)).toBe('prepare section section section collect section collect');
  // The last confirms that the other two pass together.
  expect(verdictsOf(train)).toEqual(['passed', 'passed', 'reproduced', 'passed']);
  // After the grade: the assembly, the base and four sections.
  expect(scene.calls()).toEqual(['()', ...Array<string>(6).fill('(list.txt)')]);
  expect((await scene.entry('epic'))!.setback!.message.split(result.message)).toHaveLength(2);
  const syrus = await startCli(scene);
  for (const verb of ['show', 'log', 'watch']) {
    expect(await syrus('job', verb, 'JOB-3')).toContain(`\`syrus job ${verb} JOB-1\``);
  }
  expect(await syrus('job', 'show', 'JOB-1')).not.toContain('under JOB-1');
  const { trains } = JSON.parse(await syrus('epic', 'show', 'EPIC-1', '--json'));
  const { rounds, jobs: culprits } = trains[0].attempts[0].work.multisect;
  expect([
    culprits,
    ...rounds.map(({ sections }) => sections.map(({ jobs, state }) => `${jobs} ${state}`)),
  ]).toEqual([
    ['JOB-3'],
    ['JOB-1 passed', 'JOB-2 passed', 'JOB-3 reproduced'],
    ['JOB-1,JOB-2 passed'],
  ]);
  const shown = (await syrus('epic', 'show', 'EPIC-1')).split('\n');
  expect(shown).toContainEqual(expect.stringContaining('Train 1: kept (JOB-1, JOB-2, JOB-3'));
  expect(shown).toContain(
    `    Attempt 1: failed, rung multisect. Required graders failed in round 1 of 1: unit. ${result.message}`,
  );
});

itLong('blames nobody when a section outlasts its time', async () => {
  const { last } = await failedTrain({
    members: ['a', 'b'],
    failsIf: '[ -f b ] && { [ -f a ] || sleep 600; }',
    env: { SYRUS_MULTISECT_SECTION_MINUTES: '0.05' },
  });
  expect(verdictsOf(last)).toEqual(['passed', 'unknown']);
  expect(multisectResultOf(last)).toMatchObject({ outcome: 'inconclusive', jobIds: ['a', 'b'] });
});

describe('while its sections are fanned out', () => {
  async function fannedOut(more: Partial<Story> = {}) {
    const scene = await startTrain({ members: ['a', 'b'], failsIf: '[ -f a ]', ...more });
    scene.holdSections();
    await scene.start();
    return scene;
  }

  itLong(
    "gives a dead executor's section to one with an empty disk, and blames a parent, not its stack",
    async () => {
      const scene = await fannedOut({ stackedOn: { b: 'a' }, env: { SYRUS_MAX_RUNS: '1' } });
      const { instance, ports } = scene;
      await scene.sectionsBegun(1);
      const planned = await scene.train();
      const runId = latestRun(activeSteps(planned)[1]).id;
      await instance.send(workflows, planned.workflowId, (train) =>
        claimRun(train, runId, claimant),
      );
      scene.releaseSections();
      await until('the first has ended', async () => verdictsOf(await scene.train())[0]);
      await scene.replaceExecutor();
      const reconciler = new Reconciler(ports);
      await until('the silent Run is ended', async () => {
        instance.clock.advance(ports.settings.heartbeatMs);
        await reconciler.watchRuns();
        return fatesOf(await scene.train())[1] !== 'running';
      });

      const train = await scene.failed();
      expect(fatesOf(train)).toEqual(['succeeded', 'worker_died succeeded']);
      expect(train.attempt).toBe(1);
      expect(multisectResultOf(train)).toMatchObject({ outcome: 'culprit', jobIds: ['a'] });
    },
  );

  it('outlasts a pause, and escalates two members that fail only together as an interaction', async () => {
    const scene = await fannedOut({
      members: ['a', 'b', 'c'],
      failsIf: '[ -f a -a -f c ]',
      env: { SYRUS_MULTISECT_WIDTH: '2' },
    });
    const { instance, ports } = scene;
    const processIds = await scene.sectionsBegun(2);
    await instance.send(repositories, 'app', (known) => pause('repository', known, admin));
    await until('the train has stopped', async () => (await scene.train()).ending);
    expect(processIds.filter(isAlive)).toEqual([]);
    scene.releaseSections();
    await instance.send(repositories, 'app', (known) => unpause('repository', known, admin));

    const train = await scene.failed();
    expect(fatesOf(train)).toEqual(['paused succeeded', 'paused succeeded']);
    expect(verdictsOf(train)).toEqual(['passed', 'passed']);
    expect(multisectResultOf(train)).toMatchObject({ outcome: 'interaction', jobIds: [...'abc'] });
    const folders = join(ports.settings.dataDirectory, 'workspaces', train.workflowId, 'branches');
    await until("the sections' workspaces are gone", () => readdirSync(folders).length === 0);
  });

  itLong(
    "is cancelled by a stop, starts anew when resumed, and gives way to a member's retry",
    async () => {
      const scene = await fannedOut();
      const { ports, shop } = scene;
      const killed = (ids: number[]) => until('their tests are killed', () => !ids.some(isAlive));
      const first = await scene.sectionsBegun(2);
      await scene.steer((queue) => stopEntry(queue, { entryId: 'epic', ...admin }));
      await killed(first);
      await scene.steer((queue) => resumeEntry(queue, { entryId: 'epic', ...admin }));

      const second = await scene.sectionsBegun(4);
      scene.setAgent('echo changed > b');
      const request = { jobIds: ['b'], reason: undefined, ...admin };
      await expect(planRetries(ports, { ...request, mode: 'auto' })).rejects.toThrow(
        'landing queue',
      );
      const plan = await planRetries(ports, { ...request, mode: 'workflow' });
      await confirmRetries(ports, plan, { actor: 'user:admin', correlationId: 'b' });
      await killed(second);
      await until('the retry has run', async () => (await scene.job('b')).work.length === 0);

      const cancelled = ['cancelled', 'cancelled'];
      expect((await scene.trains()).map(fatesOf)).toEqual([cancelled, cancelled]);
      expect(shop.readFile('b', (await scene.job('b')).branch)).toBe('changed\n');
      expect(shop.readFile('a')).toBeUndefined();
    },
  );
});

describe('declines to search, and records why,', () => {
  it('without `junit_output`, once its rung of the ladder has come', async () => {
    const { last, trains } = await failedTrain({
      members: ['a'],
      failsIf: 'true',
      grader: { junit_output: undefined },
      config: { merge_train: { failure_policy: ['keep_assembly', 'multisect'] } },
    });
    const message =
      'Multisect declined to run: there is no `junit_output` for unit, so the failed tests are not known.';
    expect(multisectResultOf(last)).toEqual({ outcome: 'declined', message, jobIds: [] });
    const [first] = await trains();
    expect(latestRun(first.steps.at(-1)!).state).toBe('skipped');
    expect(multisectResultOf(first)).toBeUndefined();
  });

  it.each<[string, Partial<Story>]>([
    ['no JUnit report names a failed test of unit', { failsIf: 'exit 1' }],
    ['the train failed in `prepare`', { config: { prepare: ['test ! -f a'] } }],
  ])('when %s', async (cause, story) => {
    const { last } = await failedTrain({ members: ['a'], failsIf: '[ -f a ]', ...story });
    expect([searchOf(last), multisectResultOf(last)!.outcome]).toEqual(['prepare', 'declined']);
    expect(last.ending!.problem!.message).toContain(`Multisect declined to run: ${cause}`);
  });

  it('when the base fails too, or it or the assembly cannot be tested', async () => {
    const unit = { run: 'bash test.sh', junit_output: 'junit.xml' };
    const steps = [
      { ...unit, name: 'unit' },
      { ...unit, name: 'new', run: 'test -f a && bash test.sh' },
      { ...unit, name: 'unfocused', base_retry: 'false {files}' },
    ];
    const config = { grade: { max_iterations: 1, steps } };
    const { last } = await failedTrain({ members: ['a'], failsIf: 'true', config });
    const { outcome, grader, message } = multisectResultOf(last)!;
    expect([searchOf(last), outcome, grader]).toEqual(['prepare', 'inherited', 'unit']);
    expect(message).toMatch(/main at \w+ also fails "list.txt > total"/);
    expect(message).toContain('As for new: main could not be tested.');
    expect(message).toContain('As for unfocused: the assembly could not be tested.');
  });

  it('when the failure goes away, and when that test next fails', async () => {
    const once = join(temporaryDirectory(), 'fails');
    writeFileSync(once, '');
    const { trains } = await failedTrain({
      members: ['a'],
      failsIf: `rm ${once} || { touch ${once}; false; }`,
      config: { merge_train: { failure_policy: ['multisect', 'multisect'] } },
    });
    const outcomes = (await trains()).map((train) => multisectResultOf(train)!.outcome);
    expect(outcomes).toEqual(['not_reproduced', 'flaky']);
  });

  itLong("when it breaks, which leaves the train's own failure", async () => {
    const scene = await startTrain({ members: ['a'], failsIf: '[ -f a ]' });
    jest
      .spyOn(scene.ports.readModels.flakes, 'ofRepository')
      .mockRejectedValue(new Error('It broke.'));
    await scene.start();
    const train = await scene.failed();
    expect(train.ending!.problem!.message).toMatch(/^Required graders failed.*failed: It broke\.$/);
    expect(multisectResultOf(train)!.outcome).toBe('inconclusive');
  });
});
