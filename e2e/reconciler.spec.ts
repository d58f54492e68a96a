import { until } from '@syrus/testkit';
import { runsOf, startScene } from './harness';

it('cancels stale work on confirmation, prunes the closed Job, and says so when it is reopened', async () => {
  const scene = await startScene({
    files: { '.syrus.yml': 'grade:\n  - name: tests\n    run: test -f again.txt || sleep 600\n' },
    agent: 'echo first > first.txt',
    env: { SYRUS_KEEP_CHECKPOINTS_DAYS: '0', SYRUS_RECONCILE_GRACE_SECONDS: '1' },
  });
  const admin = (...args: string[]) => scene.syrus('admin', ...args);
  await scene.syrus('job', 'create', 'Add a basket');
  await scene.jobWhen('is being graded', (job) => runsOf(job, 'grade')[0]?.state === 'running');
  expect(await admin('units', '--state', ' Running')).toMatch(/^JOB-1 +\w+ +running +1 /m);
  expect(await admin('locks')).toMatch(/^JOB-1 .* branch:syrus\/direct-1 .* in use$/m);

  const plan = await admin('repair', 'stale-work', 'job-1');
  expect(plan).toMatch(/Cancel its running grade Run .*\nNothing was changed/);
  const confirm = ['repair', 'stale-work', 'JOB-1', '--confirm', /\w{64}/.exec(plan)![0]];
  expect(await admin(...confirm)).toContain('Done.');
  expect(await scene.settled()).toMatchObject({ state: 'open', phase: 'failed' });
  expect(await scene.run(['admin', ...confirm])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('JOB-1 has no queued or running work'),
  });
  expect(JSON.parse(await admin('intents', '--job', '1', '--json'))).toMatchObject([
    { outcome: 'cancelled' },
  ]);

  await scene.syrus('job', 'cancel', 'JOB-1');
  await until('its checkpoints are pruned', async () =>
    (await scene.stores.wholeLog()).some(({ type }) => type === 'job.checkpoints_pruned'),
  );
  scene.scriptAgent('echo again > again.txt');
  await scene.syrus('job', 'reopen', 'JOB-1');
  await scene.settled();
  expect(scene.repository.pullRequest(1).changedFiles()).toEqual(['again.txt']);
  expect(await scene.syrus('job', 'show', 'JOB-1')).toContain('checkpoint was pruned on');
});
