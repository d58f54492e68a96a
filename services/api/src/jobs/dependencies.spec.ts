import { refusal, startSceneWithJob } from '../api.fixture';

it('creates a Job with dependencies, each once, and changes them', async () => {
  const { call, shop } = await startSceneWithJob();
  const issue = shop.openIssue('maintainer', { title: 'First' });
  const ofJob = { job: 'JOB-1', issue: null, state: 'in_progress' };
  const ofIssue = { job: null, issue: 'maintainer/shop#1', state: 'open' };
  const dependsOn = [' job-1\r', '#1', 'Maintainer/Shop#1', issue.url];
  const { body } = await call('POST', '/jobs', { prompt: 'More', dependsOn });
  expect(body).toMatchObject({ dependencies: [ofJob, ofIssue], stackedOn: null });

  const change = async (request) =>
    (await call('PATCH', '/jobs/2/dependencies', request)).body.dependencies;
  expect(await change({ drop: ['JOB-1'] })).toEqual([ofIssue]);
  expect(await change({ add: ['JOB-1', '#1'] })).toEqual([ofIssue, ofJob]);
  issue.delete();
  expect(await change({ drop: ['#1'] })).toEqual([ofJob]);
  expect(await change({ set: ['private/place#4'] })).toEqual([
    { job: null, issue: 'private/place#4', state: 'unread' },
  ]);
  expect(await change({ set: [] })).toEqual([]);
});

it('refuses bad dependencies, naming the cause, and changes nothing', async () => {
  const { call, ports } = await startSceneWithJob();
  await call('POST', '/jobs', { prompt: 'Second', dependsOn: ['JOB-1'] });
  await call('POST', '/jobs', { prompt: 'Third', dependsOn: ['JOB-2'] });
  const head = await ports.store.head();
  const change = (request) => call('PATCH', '/jobs/1/dependencies', request);

  expect(await change({ add: ['JOB-3'] })).toEqual(refusal(409, 'JOB-1 → JOB-3 → JOB-2 → JOB-1'));
  expect(await change({ set: ['JOB-1'] })).toEqual(refusal(409, 'cycle: JOB-1 → JOB-1.'));
  expect(await change({ drop: ['JOB-2'] })).toEqual(refusal(409, 'does not depend on JOB-2'));
  expect(await change({ set: null })).toEqual(refusal(400, 'Give `set`'));
  for (const [list, expected] of [
    [['12'], refusal(400, '"12" names no Job or issue')],
    [['https://token@elsewhere.test/a/b/issues/1'], refusal(400, 'One of the dependencies')],
    [['JOB-9'], refusal(404, 'no JOB-9')],
    [['#9'], refusal(404, 'no issue maintainer/shop#9')],
    [Array.from({ length: 51 }, (_, n) => `#${n + 1}`), refusal(400, 'at most 50')],
  ]) {
    expect(await change({ add: list })).toEqual(expected);
    expect(await call('POST', '/jobs', { prompt: 'More', dependsOn: list })).toEqual(expected);
  }
  expect(await ports.store.head()).toBe(head);
});
