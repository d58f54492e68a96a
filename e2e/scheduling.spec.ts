import { repositoryName, runsOf, startScene } from './harness';

const noRetries = { SYRUS_RETRY_DELAYS_SECONDS: 'none', SYRUS_WORKER_RETRIES: '0' };

it('keeps the edits of a paused and then preempted agent, and says why it waits', async () => {
  const agent = 'echo work >> change.txt; meet working';
  const scene = await startScene({ agent, env: noRetries });
  const waitsFor = (reason: string) => scene.jobWhen(reason, ({ wait }) => wait?.reason === reason);
  await scene.syrus('repo', 'set', repositoryName, 'max_concurrent_workflows=1');
  scene.labelIssue();
  const first = await scene.meetings.next('working');

  await scene.syrus('job', 'pause', '1', '--note', 'Design\nreview');
  await Promise.all([first.gone, waitsFor('manual')]);
  const [why, shown, pauses] = await Promise.all([
    scene.syrus('job', 'why', '1'),
    scene.syrus('job', 'show', '1'),
    scene.syrus('pauses'),
  ]);
  expect(why).toMatch(
    /^JOB-1 has waited since .* UTC \(\d+ seconds?\): admin paused this Job \(Design review\)\. Run `syrus job unpause JOB-1`\.\n$/,
  );
  expect(shown).toMatch(/Phase +paused\n.*implement +stopped/s);
  expect(pauses).toMatch(/JOB-1 +admin .* Design review/);

  await scene.syrus('job', 'unpause', '1');
  await scene.meetings.next('working');
  await scene.syrus('job', 'create', '--priority', 'urgent', 'Put the fire out');
  const urgent = await scene.meetings.next('working');
  expect((await waitsFor('preempted')).wait!.message).toContain('JOB-2');
  urgent.release();
  (await scene.meetings.next('working')).release();
  const job = await scene.settled();

  const endings = runsOf(job, 'implement').map((run) => run.problem?.code ?? run.state);
  expect([job.workflows.length, endings]).toEqual([1, ['paused', 'preempted', 'succeeded']]);
  expect(scene.repository.readFile('change.txt', job.branch)).toBe('work\n'.repeat(3));
});

it('holds work while its executor measures too little disk', async () => {
  const scene = await startScene({ env: { SYRUS_MIN_FREE_DISK_MB: '1000000000' } });
  scene.labelIssue();
  const job = await scene.jobWhen('is held', ({ wait }) =>
    /short of disk/.test(`${wait?.message}`),
  );
  expect(job.workflows).toEqual([]);
});
