import { createAdmin, users } from '@syrus/domain';
import { serviceCause } from '@syrus/service-kit';
import { blobText } from '@syrus/storage';
import { refusal, startScene, startSceneWithJob } from '../api.fixture';
import { historyOfJob } from './lookup';
import { jobView } from './view';
import { startWork, withheld } from './work.fixture';

describe('creating a Job', () => {
  it('takes the title from the first line, and keeps known secrets out of the prompt', async () => {
    const { call, ports, token } = await startSceneWithJob();
    const created = await call('POST', '/jobs', { prompt: `\r\n  Rotate ${token}\r\nIt leaked.` });
    expect(created).toMatchObject({
      status: 201,
      body: {
        id: 'JOB-2',
        title: 'Rotate [redacted]',
        owner: 'admin',
        phase: 'queued',
        branch: 'syrus/direct-2',
        busy: true,
      },
    });
    const { request } = (await ports.readModels.jobs.numbered(2))!;
    expect(await blobText(ports.blobs, request.bodyBlob)).toBe(
      '\r\n  Rotate [redacted]\r\nIt leaked.',
    );
  });

  it('gives the same Job for the same request id, even at the same moment', async () => {
    const { call, get } = await startSceneWithJob();
    const request = { prompt: 'Once', title: 'Only\nonce', requestId: 'one' };
    const [first, second] = await Promise.all([1, 2].map(() => call('POST', '/jobs', request)));
    expect(second.body.id).toBe(first.body.id);
    expect((await get('/jobs')).map(({ title }) => title)).toEqual(['Only once', 'Add a basket']);
  });

  it('needs the repository named unless there is exactly one', async () => {
    const { call, github } = await startScene();
    const create = (repository?) => call('POST', '/jobs', { prompt: 'Go', repository });
    expect(await create()).toEqual(refusal(400, 'syrus repo add'));
    github.createRepository('maintainer/blog');
    await call('POST', '/repositories', { name: 'maintainer/shop' });
    await call('POST', '/repositories', { name: 'maintainer/blog' });
    expect(await create()).toEqual(refusal(400, '--repo maintainer/blog'));
    expect(await create('maintainer/wiki')).toEqual(refusal(404, 'not registered'));
    expect((await create('Maintainer/Shop')).body.repository).toBe('maintainer/shop');
  });
});

it('lists Jobs newest first, by page, state and repository', async () => {
  const { call, get, github } = await startSceneWithJob();
  github.createRepository('maintainer/blog');
  await call('POST', '/repositories', { name: 'maintainer/blog' });
  await call('POST', '/jobs', { prompt: 'Two', repository: 'maintainer/blog' });
  await call('POST', '/jobs', { prompt: 'Three', repository: 'maintainer/shop' });
  await call('POST', '/jobs/3/cancel');
  await call('DELETE', '/repositories/maintainer/blog');
  const ids = async (query) => (await get(`/jobs?${query}`)).map(({ id }) => id);

  expect(await ids('limit=2')).toEqual(['JOB-3', 'JOB-2']);
  expect(await ids('limit=2&before=JOB-2')).toEqual(['JOB-1']);
  expect(await ids('state=closed')).toEqual(['JOB-3']);
  expect(await ids('state=open&repository=maintainer/shop')).toEqual(['JOB-1']);
  expect(await ids('repository=maintainer/blog')).toEqual(['JOB-2']);
  for (const query of ['limit=0', 'limit=1001', 'limit=1&limit=2']) {
    expect(await call('GET', `/jobs?${query}`)).toEqual(refusal(400, 'from 1 to 1000'));
  }
  expect(await call('GET', '/jobs/4')).toEqual(refusal(404, 'no JOB-4'));
});

it('shows Steps so far and to come, with warnings and cost', async () => {
  const scene = await startSceneWithJob();
  const work = await startWork(scene);
  await work.pass({ warnings: ['Unknown key.', 'Unknown key.'] });
  await work.pass({ agent: { provider: 'claude', costUsd: 0.25, promptBlob: 'a'.repeat(64) } });
  await work.fail('grader_failed');

  const job = await scene.get('/jobs/job-1');
  expect(job).toMatchObject({
    phase: 'running',
    costUsd: 0.25,
    warnings: ['Unknown key.'],
    problem: null,
  });
  expect(
    job.workflows[0].steps.map((step) => [step.kind, step.state, step.isRepair, step.runs.length]),
  ).toEqual([
    ['prepare', 'succeeded', false, 1],
    ['implement', 'succeeded', false, 1],
    ['grade', 'failed', false, 1],
    ['implement', 'running', true, 1],
    ['grade', 'queued', false, 0],
    ['coverage_analyze', 'queued', false, 0],
    ['dependency_audit', 'queued', false, 0],
    ['summarize', 'queued', false, 0],
    ['test_plan', 'queued', false, 0],
    ['pr_open', 'queued', false, 0],
  ]);
  const metrics = await (await fetch(`${scene.api.url}/metrics`)).text();
  expect(metrics.match(/^syrus_(jobs|runs|units).*/gm)).toEqual([
    'syrus_jobs_open 1',
    'syrus_runs_queued 0',
    'syrus_runs_running 1',
    'syrus_units_waiting 0',
    'syrus_units_blocked 0',
  ]);
});

describe('a retry', () => {
  it('ends the wait of deferred work, and asks for no second attempt', async () => {
    const scene = await startSceneWithJob();
    await (await startWork(scene)).fail('prepare_failed');
    expect((await scene.get('/jobs'))[0]).toMatchObject({
      problem: { code: 'prepare_failed' },
      nextAttemptAt: expect.any(String),
    });

    const { body } = await scene.call('POST', '/jobs/1/retry');
    expect(body).toMatchObject({ phase: 'queued', problem: null, nextAttemptAt: null });
    expect(await scene.ports.readModels.intents.count('waiting')).toBe(1);
    expect((await scene.ports.readModels.jobs.numbered(1))!.work).toHaveLength(1);
  });

  it('is refused while work runs, and starts a Retry after a failure', async () => {
    const scene = await startSceneWithJob();
    const work = await startWork(scene);
    expect(await scene.call('POST', '/jobs/1/retry')).toEqual(refusal(409, 'already'));
    await work.fail('config_invalid');
    expect(await scene.get('/jobs/1')).toMatchObject({
      phase: 'failed',
      busy: false,
      problem: { code: 'config_invalid' },
    });

    await scene.call('POST', '/jobs/1/retry');
    await startWork(scene);
    expect((await scene.get('/jobs/1')).workflows.map(({ trigger }) => trigger)).toEqual([
      'initial',
      'retry',
    ]);
  });
});

it('takes a manual run only while the Job is open', async () => {
  const { call, ports, token } = await startSceneWithJob();
  const run = () => call('POST', '/jobs/1/run', { prompt: `Try ${token}` });
  expect((await call('POST', '/jobs/1/cancel')).body).toMatchObject({
    state: 'closed',
    closureReason: 'cancelled',
  });
  expect(await run()).toEqual(refusal(409, 'syrus job reopen JOB-1'));
  expect((await call('POST', '/jobs/1/reopen')).body.state).toBe('open');
  await run();
  const { trigger, promptBlob } = (await ports.readModels.jobs.numbered(1))!.work.at(-1)!;
  expect([trigger, await blobText(ports.blobs, promptBlob!)]).toEqual(['manual', 'Try [redacted]']);
});

it('queues one manual run for a request that is repeated', async () => {
  const { call, ports } = await startSceneWithJob();
  for (const [requestId, prompt] of ['aA', 'aA', 'bA', 'aB', 'aA']) {
    expect((await call('POST', '/jobs/1/run', { prompt, requestId })).status).toBe(200);
  }
  const { work } = (await ports.readModels.jobs.numbered(1))!;
  expect(work.filter(({ trigger }) => trigger === 'manual')).toHaveLength(3);
});

it('starts no work in a repository that was removed', async () => {
  const { call } = await startSceneWithJob();
  await call('DELETE', '/repositories/maintainer/shop');
  for (const action of ['retry', 'reopen', 'run']) {
    const body = action === 'run' ? { prompt: 'Go' } : {};
    expect(await call('POST', `/jobs/1/${action}`, body)).toEqual(
      refusal(404, 'syrus repo add maintainer/shop'),
    );
  }
});

it('accepts only the comments that the latest Run withheld, as they stood then', async () => {
  const scene = await startSceneWithJob();
  const accept = (body?) => scene.call('POST', '/jobs/1/accept', body);
  expect(await accept()).toEqual(refusal(409, 'no withheld comments'));
  const work = await startWork(scene);
  await work.pass();
  await work.pass({ withheldComments: [withheld('7'), withheld('8')] });

  expect(await accept({ commentIds: ['7', '9'] })).toEqual(refusal(409, 'comment "9"'));
  expect((await accept({ commentIds: ['7'] })).body.withheldComments).toEqual([withheld('8')]);
  expect((await accept()).body.withheldComments).toEqual([]);

  const edited = withheld('7', '2026-02-02T00:00:00Z');
  await work.fail('grader_failed');
  await work.pass({ withheldComments: [edited] });
  expect((await scene.get('/jobs/1')).withheldComments).toEqual([edited]);
});

it('gives a Job only to a user who exists', async () => {
  const { call, ports } = await startSceneWithJob();
  const assign = () => call('PUT', '/jobs/1/owner', { owner: 'deputy' });
  expect(await assign()).toEqual(refusal(400, 'Use one of: admin'));
  await ports.streams.execute(users, 'deputy', serviceCause('test', 'test'), (none) =>
    createAdmin(none, 'deputy'),
  );
  expect((await assign()).body.owner).toBe('deputy');
});

it('shows a Job as busy when its Workflow is newer than its own row', async () => {
  const scene = await startSceneWithJob();
  await startWork(scene);
  const history = await historyOfJob(scene.ports, 'JOB-1');
  expect(jobView({ ...history, job: { ...history.job, work: [] } }).busy).toBe(true);
});
