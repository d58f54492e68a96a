import { retryBatches } from '@syrus/domain';
import { refusal, startSceneWithJob } from '../api.fixture';
import { startWork } from './work.fixture';

/** JOB-1 has failed at its first Step, and JOB-2 at its second. */
async function startWithFailures() {
  const scene = await startSceneWithJob();
  await scene.call('POST', '/jobs', { prompt: 'Add a till' });
  await (await startWork(scene)).fail('config_invalid');
  const second = await startWork(scene, 2);
  await second.pass();
  await second.fail('agent_turn_limit');
  const retry = (body: object) =>
    scene.call('POST', '/retries', { jobs: ['2', ' job-1'], ...body });
  return { ...scene, retry, head: () => scene.ports.store.head() };
}

it('preflights several Jobs, changes nothing until that is confirmed, and launches once', async () => {
  const { retry, head, get, token, ports } = await startWithFailures();
  const before = await head();
  const reason = ` Asked\r\nwith ${token} `;
  const { confirmation, ...plan } = (await retry({ reason })).body;
  expect(plan).toEqual({
    applied: false,
    items: [
      { subject: 'JOB-1', action: expect.stringMatching(/^workflow: /) },
      { subject: 'JOB-2', action: expect.stringMatching(/^failed_step: Run implement again/) },
    ],
  });
  expect(await retry({ confirmation })).toEqual(refusal(409, 'another request'));
  expect(await head()).toBe(before);

  expect((await retry({ reason, confirmation })).body.applied).toBe(true);
  expect(await get('/jobs/2')).toMatchObject({
    busy: true,
    retry: { mode: 'failed_step', by: 'admin', reason: 'Asked with [redacted]' },
  });
  const [retryId] = (await ports.readModels.jobs.numbered(1))!.retryIds;
  expect(await ports.streams.load(retryBatches, retryId)).toMatchObject({ requestedMode: 'auto' });
  expect(await retry({ reason, confirmation })).toEqual(refusal(409, 'stale: JOB-1 is already'));
});

it('refuses a stale confirmation for all the Jobs, naming the one that changed', async () => {
  const { retry, head, call, ports } = await startWithFailures();
  const { confirmation } = (await retry({})).body;
  await call('POST', '/jobs/2/run', { prompt: 'Look first' });
  const before = await head();
  expect(await retry({ confirmation })).toEqual(refusal(409, 'stale: JOB-2 has changed'));
  expect(await head()).toBe(before);

  await call('POST', '/jobs/2/cancel');
  expect(await retry({ confirmation })).toEqual(refusal(409, 'stale: JOB-2 is closed'));
  expect((await ports.readModels.jobs.numbered(1))!.work).toEqual([]);
});

it('refuses a bad request with its cause, and changes nothing', async () => {
  const { retry, head } = await startWithFailures();
  const before = await head();
  const cases: [object, number, string][] = [
    [{ mode: 'again' }, 400, 'auto, resume, failed_step'],
    [{ mode: 'refresh_base', reason: ' \r\n' }, 400, 'needs a reason'],
    [{ mode: 'refresh_base', reason: 'Moved' }, 409, 'no checkpoint'],
    [{ mode: 'failed_step' }, 409, 'JOB-1 cannot repeat a Step: the commit'],
    [{ mode: 'resume' }, 409, 'JOB-2 cannot be resumed'],
    [{ reason: 'x'.repeat(501) }, 400, '500'],
    [{ jobs: [] }, 400, 'jobs should not be empty'],
    [{ jobs: Array(51).fill('1') }, 400, '50'],
    [{ jobs: ['1', '9'] }, 404, 'no JOB-9'],
  ];
  for (const [body, status, words] of cases) {
    expect(await retry(body)).toEqual(refusal(status, words));
  }
  expect(await head()).toBe(before);
});
