import { endRun, grant, intents, jobs, pools, workflows } from '@syrus/domain';
import { refusal, startSceneWithJob } from '../api.fixture';
import { startWork } from '../jobs/work.fixture';

const cause = { actor: 'service:test', correlationId: 'test' } as const;

/** No scheduler runs, so JOB-1 stays in whatever state the test leaves it. */
async function startScene() {
  const scene = await startSceneWithJob();
  const { streams, readModels, store } = scene.ports;
  const { jobId, repositoryId, work } = (await readModels.jobs.numbered(1))!;
  const { intentId } = work[0];
  const intent = () => streams.load(intents, intentId);
  const workflowId = async () => (await intent()).unit!.workflowId!;
  const repair = (name: string, body: object) => scene.call('POST', `/admin/repairs/${name}`, body);
  return {
    ...scene,
    repair,
    head: () => store.head(),
    states: async () => ({
      job: await streams.load(jobs, jobId),
      intent: await intent(),
      workflow: await streams.load(workflows, await workflowId()),
    }),
    /** JOB-1 holds a grant, and its first Run is running. */
    async run() {
      const started = await startWork(scene);
      const { unit, locks } = await intent();
      const wanted = { repositoryId, intentId, grantId: unit!.grantId, locks, slots: 1 };
      await streams.execute(pools, repositoryId, cause, (pool) => grant(pool, wanted));
      await readModels.catchUp();
      return started;
    },
    async failUnheard(runId: string) {
      const outcome = {
        state: 'failed',
        problem: { code: 'push_refused', message: 'No.' },
      } as const;
      await streams.update(workflows, await workflowId(), cause, (workflow) =>
        endRun(workflow, { runId, outcome, report: {} }),
      );
    },
    /** Also checks that the preflight records nothing. */
    async preflight(name: string, body: object) {
      const before = await store.head();
      const { status, body: plan } = await repair(name, body);
      expect([status, plan.applied, await store.head()]).toEqual([200, false, before]);
      const confirm = (other = body) => repair(name, { ...other, confirmation: plan.confirmation });
      return { items: plan.items, confirm };
    },
  };
}

const item = (words: string) => ({ subject: 'JOB-1', action: expect.stringContaining(words) });

describe('Job-state reconciliation', () => {
  it('records the diagnosed drift and its repair', async () => {
    const { preflight, get, api } = await startScene();
    const { items, confirm } = await preflight('job-state', { job: 'JOB-1' });
    expect(items).toEqual([item('has no Intent')]);
    expect((await confirm({ job: '1' })).body.applied).toBe(true);
    expect(await get('/admin/findings?job=1&state=repairing')).toMatchObject([
      { job: 'JOB-1', check: 'unstarted-workflow', repair: 'sync_job', remedy: 'reconcile' },
    ]);
    expect(await get('/admin/findings?check=stale-run')).toEqual([]);
    const metrics = await (await fetch(`${api.url}/metrics`)).text();
    expect(metrics).toMatch(/^syrus_findings_repairing\{check="unstarted-workflow".*\} 1$/m);
    expect(metrics).toMatch(/^syrus_findings_escalated\{check="unstarted-workflow".*\} 0$/m);
  });

  it('refuses a confirmation once the drift is gone, and has nothing to do for a healthy Job', async () => {
    const { preflight, run, head } = await startScene();
    const { confirm } = await preflight('job-state', { job: 'JOB-1' });
    await run();
    const before = await head();
    expect(await confirm()).toEqual(refusal(409, 'JOB-1 has changed since the preflight'));
    expect(await head()).toBe(before);
    expect((await preflight('job-state', { job: 'JOB-1' })).items).toEqual([]);
  });
});

describe('stale-work cancellation', () => {
  it('stops running work without a scheduler, and leaves the Job open', async () => {
    const { preflight, run, states, repair } = await startScene();
    await run();
    const { items, confirm } = await preflight('stale-work', { jobs: ['JOB-1', 'job-1'] });
    expect(items).toEqual([item('running prepare Run')]);
    await confirm();
    const { job, intent, workflow } = await states();
    expect([job.closureReason, job.work[0].withdrawn]).toEqual([undefined, true]);
    expect([intent.cancelRequested, workflow.state]).toEqual([true, 'cancelled']);
    expect(await repair('stale-work', { jobs: ['1'] })).toEqual(
      refusal(409, 'no queued or running'),
    );
  });

  it('picks by age only admitted work that has not moved for that long', async () => {
    const { ports, call, preflight, run } = await startScene();
    await run();
    await call('POST', '/jobs', { prompt: 'Waits its turn' });
    expect((await preflight('stale-work', { olderThanMinutes: 60 })).items).toEqual([]);
    const later = jest.spyOn(ports.clock, 'now').mockReturnValue(new Date(Date.now() + 3_600_000));
    const { items } = await preflight('stale-work', { olderThanMinutes: 60 });
    later.mockRestore();
    expect(items).toEqual([item('running prepare Run')]);
  });

  it('refuses work that has moved on or ended since the preflight, and changes nothing', async () => {
    const { preflight, run, head, failUnheard } = await startScene();
    const work = await run();
    const { confirm } = await preflight('stale-work', { jobs: ['JOB-1'] });
    await work.pass();
    expect(await confirm()).toEqual(refusal(409, 'JOB-1 has changed since the preflight'));
    await failUnheard(await work.runId());
    const before = await head();
    expect(await confirm()).toEqual(refusal(409, 'JOB-1 has no queued or running work'));
    expect(await head()).toBe(before);
  });
});

describe('terminal Unit clean-up', () => {
  it('releases the locks, and changes neither the Job, the Intent nor the Workflow', async () => {
    const { preflight, run, get, states } = await startScene();
    const work = await run();
    expect(await get('/admin/locks')).toMatchObject([{ job: 'JOB-1', leaked: false }]);
    expect((await preflight('terminal-units', {})).items).toEqual([]);
    await work.fail('push_refused');
    expect(await get('/admin/locks?job=1')).toMatchObject([
      { locks: ['branch:syrus/direct-1'], leaked: true },
    ]);

    const before = await states();
    const { items, confirm } = await preflight('terminal-units', {});
    expect(items).toEqual([item('Release them')]);
    expect(await confirm({ job: 'JOB-1' })).toEqual(refusal(409, 'another request'));
    await confirm();
    expect([await get('/admin/locks'), await states()]).toEqual([[], before]);
    expect(await confirm()).toEqual(refusal(409, 'JOB-1 has changed'));
  });
});

it('lists Intents and Units by state and Job, and leaves out ended ones unless asked', async () => {
  const { run, get, call } = await startScene();
  const work = await run();
  await call('POST', '/jobs', { prompt: 'Another' });
  const counts = (...paths: string[]) =>
    Promise.all(paths.map(async (path) => (await get(`/admin/${path}`)).length));
  expect(await get('/admin/intents?repository=Maintainer/Shop')).toMatchObject([
    { job: 'JOB-1', repository: 'maintainer/shop', trigger: 'initial', outcome: null },
  ]);
  expect(
    await counts('units?state=running', 'units?reason=manual', 'units?job=2', 'locks?job=2'),
  ).toEqual([1, 0, 0, 0]);
  await work.fail('push_refused');
  expect(
    await counts('intents', 'units', 'intents?state=ended', 'intents?job=1&state=open'),
  ).toEqual([0, 0, 1, 0]);
  expect(await get('/admin/units?job=JOB-1')).toMatchObject([
    { state: 'ended', problem: { code: 'push_refused' } },
  ]);
});

it('refuses bad filters and requests, naming the cause', async () => {
  const { call, repair } = await startScene();
  const list = (path: string) => call('GET', `/admin/${path}`);
  expect(await list('units?state=stuck')).toEqual(refusal(400, 'waiting, blocked'));
  expect(await list('findings?limit=1001')).toEqual(refusal(400, 'from 1 to 1000'));
  expect(await list('locks?repository=no/such')).toEqual(refusal(404, 'not registered'));
  expect(await list('intents?job=')).toEqual(refusal(400, 'does not name a Job'));
  expect(await repair('job-state', { job: 'JOB-9' })).toEqual(refusal(404, 'no JOB-9'));
  expect(await repair('stale-work', {})).toEqual(refusal(400, 'Name the Jobs'));
  expect(await repair('stale-work', { jobs: null, olderThanMinutes: 1 })).toEqual(
    refusal(400, 'jobs'),
  );
  expect(await repair('stale-work', { jobs: '1' })).toEqual(refusal(400, 'jobs'));
  expect(await repair('terminal-units', { job: null })).toEqual(refusal(400, 'job'));
  expect(await repair('terminal-units', { confirmation: 'a'.repeat(64) })).toEqual(
    refusal(400, 'No preflight'),
  );
});
