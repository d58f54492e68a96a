import type { EventType } from '@syrus/contracts';
import {
  accountId,
  applyHold,
  closeJob,
  intents,
  jobs,
  nextCheckAt,
  notePush,
  pause,
  providerAccounts,
  recordEvidence,
  runsOf,
  setDependencies,
  unpause,
} from '@syrus/domain';
import { checkpoint, claimant, problem } from '@syrus/domain/testing';
import { confirmRetries, outlookOf, planRetries } from '@syrus/projections';
import { Reconciler } from '@syrus/reconciler';
import { type Advert, advertiseExecutor } from '@syrus/service-kit';
import { graceMs, startScene } from './reconciling.fixture';

// The reconciler and the scheduler together, which only this package may compose.

type Scene = Awaited<ReturnType<typeof startScene>>;
const hourMs = 3_600_000;
const reconcile = { action: 'reconcile' };
const close = ({ send }: Scene, jobId: string) =>
  send(jobs, jobId, (job) => closeJob(job, 'cancelled'));

describe('a queued Run with no claim', () => {
  const advert: Advert = {
    id: claimant.executorId,
    labels: [],
    slots: 1,
    shortages: [],
    defaultAgent: 'claude',
    usableAgents: ['claude'],
  };

  it('gives up its slot and is queued anew, at no cost in retries', async () => {
    const scene = await startScene();
    await scene.open('a');
    await advertiseExecutor(scene.ports, advert);
    await scene.survey(graceMs - 15_000);
    expect(await scene.findings()).toEqual([]);
    scene.clock.advance(15_000);
    await scene.survey(0);

    expect(await scene.findings()).toMatchObject([
      { check: 'unclaimed-run', state: 'resolved', attempts: 1, remedy: { action: 'defer' } },
    ]);
    expect(runsOf(await scene.workflowOf('a'))).toMatchObject([
      { state: 'failed', problem: { code: 'run_unclaimed' } },
    ]);
    expect(await scene.grants()).toEqual([]);
    expect(await scene.intentOf('a')).toMatchObject({
      unit: { state: 'deferred' },
      retriesSpent: { automatic: 0, worker: 0 },
    });
  });

  it('is no finding while executors are absent, under pressure or full', async () => {
    const scene = await startScene();
    await scene.open('a');
    await scene.survey(graceMs);
    await advertiseExecutor(scene.ports, { ...advert, shortages: ['memory'] });
    await scene.survey(graceMs);
    await advertiseExecutor(scene.ports, advert);
    await scene.register({ repositoryId: 'other' });
    await scene.openJob('b', { repositoryId: 'other' }).then(scene.rest);
    await scene.claim((await scene.workflowOf('b')).workflowId);
    await scene.survey(graceMs);
    expect(await scene.findings()).toEqual([]);
  });

  it('is no finding while the only executor with room has an account that is held', async () => {
    const scene = await startScene();
    const { ports, clock } = scene;
    await scene.register({ repositoryId: 'other' });
    await scene.openJob('b', { repositoryId: 'other' }).then(scene.rest);
    await scene.claim((await scene.workflowOf('b')).workflowId);
    const key = { userId: 'admin', provider: 'claude', account: 'aaaaaaaa' };
    await advertiseExecutor(ports, { ...advert, accounts: { claude: 'bbbbbbbb' } });
    await advertiseExecutor(ports, { ...advert, id: 'idle', accounts: { claude: key.account } });
    const limit = problem('agent_usage_limit', {
      retryAt: new Date(+clock.now() + hourMs).toISOString(),
    });
    const evidence = { key, runId: 'run', jobId: 'b', startedAt: clock.now(), problem: limit };
    await scene.send(providerAccounts, accountId(key), (known) =>
      recordEvidence(known, evidence, outlookOf(ports)),
    );
    await scene.open('a');
    await scene.survey(graceMs);
    expect(await scene.findings()).toEqual([]);
    expect(runsOf(await scene.workflowOf('a'))).toMatchObject([{ state: 'queued' }]);
  });
});

describe('a Workflow with no first Run', () => {
  it.each<[EventType, string]>([
    ['job.work_requested', 'sync_job'],
    ['pool.granted', 'sync_intent'],
  ])('starts after %s was lost', async (type, repair) => {
    const scene = await startScene();
    await scene.losing([type], () => scene.open('a'));
    expect(await scene.isAtWork('a')).toBe(false);
    await scene.expectOneRepair({ check: 'unstarted-workflow', repair, remedy: reconcile });
    expect(runsOf(await scene.workflowOf('a'))).toMatchObject([{ state: 'queued' }]);
  });

  it('repeats a failed Step whose request was lost, and does not take it for ended', async () => {
    const scene = await startScene();
    await scene.open('a');
    await scene.fail('a', 'push_refused');
    const request = { mode: 'failed_step', reason: undefined, by: 'admin' } as const;
    const plan = await planRetries(scene.ports, { ...request, jobIds: ['a'] });
    const cause = { actor: 'user:admin', correlationId: 'a' } as const;
    await scene.losing(['job.work_requested'], () => confirmRetries(scene.ports, plan, cause));
    await scene.expectOneRepair({ problem: { code: 'start_missed' }, repair: 'sync_job' });
    expect(runsOf(await scene.workflowOf('a'))).toMatchObject([{}, { state: 'queued' }]);
  });

  it('gets the Run of its next attempt', async () => {
    const scene = await startScene();
    await scene.open('a');
    await scene.losing(['intent.unit_interrupted'], () => scene.fail('a', 'worker_died'));
    await scene.expectOneRepair({ problem: { code: 'start_missed' }, repair: 'sync_intent' });
    expect(runsOf(await scene.workflowOf('a'))).toMatchObject([{}, { state: 'queued' }]);
  });
});

describe('a terminal Workflow on an active Job', () => {
  it.each<[EventType, string]>([
    ['workflow.ended', 'settle_unit'],
    ['intent.ended', 'sync_intent'],
  ])('is reported to its Job after %s was lost', async (type, repair) => {
    const scene = await startScene();
    await scene.open('a');
    await scene.losing([type], () => scene.fail('a', 'push_refused'));
    // The grant that the lost message leaves behind has a test of its own.
    if (type === 'intent.ended') await scene.releaseGrants();
    await scene.expectOneRepair({ check: 'terminal-workflow', repair, remedy: reconcile });
    expect(await scene.job('a')).toMatchObject({
      work: [],
      lastAttempt: { outcome: 'failed', problem: { code: 'push_refused' } },
    });
  });

  it('has its leaked grant released, for the next Job', async () => {
    const scene = await startScene();
    await scene.open('a', 'b');
    await scene.losing(['intent.unit_interrupted'], () => scene.fail('a', 'agent_failed'));
    await scene.expectOneRepair({ problem: { code: 'grant_leaked' }, jobId: 'a' });
    expect(await scene.isAtWork('b')).toBe(true);
  });
});

describe('a closed Job with an active Workflow', () => {
  it.each<[EventType, string]>([
    ['job.work_withdrawn', 'sync_job'],
    ['intent.cancel_requested', 'cancel_workflow'],
  ])('has it cancelled after %s was lost', async (type, repair) => {
    const scene = await startScene();
    await scene.open('a');
    await scene.losing([type], () => close(scene, 'a'));
    expect(await scene.isAtWork('a')).toBe(true);
    await scene.expectOneRepair({ check: 'closed-job', repair, remedy: reconcile });
    expect((await scene.workflowOf('a')).state).toBe('cancelled');
    expect([(await scene.job('a')).work, await scene.grants()]).toEqual([[], []]);
  });
});

describe('paused work that is now eligible', () => {
  async function sceneWithPausedJob() {
    const scene = await startScene();
    await scene.open('first', 'a');
    await scene.send(jobs, 'a', (job) => pause('job', job, { by: 'admin' })).then(scene.rest);
    await close(scene, 'first').then(scene.rest);
    const tick = async (durationMs: number) => {
      scene.clock.advance(durationMs);
      await scene.reconciler.recheckBlocked().then(scene.rest);
    };
    await tick(0);
    return { ...scene, tick };
  }

  it('is rechecked at the time that its Job names, and starts', async () => {
    const scene = await sceneWithPausedJob();
    await scene.losing(['job.unpaused'], () =>
      scene.send(jobs, 'a', (job) => unpause('job', job, { by: 'admin' })),
    );
    const now = scene.clock.now();
    await scene.tick(Date.parse(nextCheckAt(now)) - now.getTime() - 1);
    await scene.tick(1);
    expect(await scene.findings()).toEqual([]);
    await scene.tick(3000);
    expect(await scene.isAtWork('a')).toBe(true);

    await scene.tick(60_000).then(() => scene.tick(3000));
    expect(await scene.findings()).toMatchObject([
      { check: 'eligible-work', repair: 'review_unit', state: 'resolved', attempts: 1 },
    ]);
  });

  it('stays blocked while a gate holds it, under its present reason', async () => {
    const scene = await sceneWithPausedJob();
    const outdated = { reason: 'budget', message: 'It was held.', fix: 'Wait.' } as const;
    const { intentId } = await scene.intentOf('a');
    await scene.losing(['intent.unit_blocked'], () =>
      scene.send(intents, intentId, (intent) => applyHold(intent, outdated)),
    );
    await scene.tick(60_000).then(() => scene.tick(3000));
    expect((await scene.intentOf('a')).unit?.hold?.reason).toBe('manual');
    expect(await scene.findings()).toEqual([]);
  });

  it('is given up if it waits for a base refresh whose failure went unheard', async () => {
    const scene = await startScene();
    const jobIds = ['parent', 'child'];
    for (const jobId of jobIds) {
      await scene.open(jobId);
      await scene.fail(jobId, 'push_refused');
      await scene.send(jobs, jobId, (job) => notePush(job, checkpoint.headSha, undefined));
    }
    await scene.send(jobs, 'child', (job) =>
      setDependencies(job, [{ jobId: 'parent', repositoryId: 'app' }]),
    );
    const request = { mode: 'refresh_base', reason: 'It is time.', by: 'admin', jobIds } as const;
    const cause = { actor: 'user:admin', correlationId: 'test' } as const;
    await confirmRetries(scene.ports, await planRetries(scene.ports, request), cause);
    await scene.rest();
    async function recheck() {
      for (const durationMs of [60_000, 3000]) {
        scene.clock.advance(durationMs);
        await scene.reconciler.recheckBlocked().then(scene.rest);
      }
    }
    await recheck();
    expect(await scene.findings()).toEqual([]);

    await scene.losing(['job.work_ended'], () => scene.fail('parent', 'config_invalid'));
    await recheck().then(recheck);
    await scene.survey(0);
    expect(await scene.job('child')).toMatchObject({
      work: [],
      droppedRetry: { cause: expect.stringContaining('JOB-1') },
    });
    expect(await scene.findings()).toMatchObject([
      { jobId: 'child', repair: 'drop_retry', state: 'resolved', attempts: 1 },
    ]);
  });

  it('takes a slot whose release went unheard', async () => {
    const scene = await startScene();
    await scene.open('a', 'b', 'c');
    await scene.losing(['pool.released'], () => close(scene, 'a'));
    await scene.expectOneRepair({ check: 'eligible-work', repair: 'fill_slots', jobId: 'b' });
    expect([await scene.isAtWork('b'), await scene.isAtWork('c')]).toEqual([true, false]);
  });

  it('is woken when its timer has not fired', async () => {
    const scene = await startScene({ hasTimers: false });
    await scene.open('a');
    await scene.fail('a', 'agent_failed');
    scene.clock.advance(hourMs);
    await scene.expectOneRepair({ check: 'eligible-work', repair: 'wake_unit' });
    expect(await scene.isAtWork('a')).toBe(true);
  });
});

it('Two detectors see one dead Run: one finding, and one retry', async () => {
  const scene = await startScene();
  await scene.open('a');
  await scene.claim((await scene.workflowOf('a')).workflowId);
  const detectors = [scene.reconciler, new Reconciler(scene.ports)];
  for (let beat = 0; beat <= 8; beat++) {
    await Promise.all(detectors.map((detector) => detector.watchRuns()));
    scene.clock.advance(scene.ports.settings.heartbeatMs);
  }
  await scene.rest();
  expect(await scene.findings()).toMatchObject([
    { check: 'stale-run', state: 'resolved', attempts: 1, remedy: { action: 'retry' } },
  ]);
  expect(runsOf(await scene.workflowOf('a'))).toMatchObject([
    { problem: { code: 'worker_died' } },
    { state: 'queued' },
  ]);
  expect((await scene.intentOf('a')).retriesSpent).toEqual({ automatic: 0, worker: 1 });
});

it('finds nothing in Jobs that run, wait their turn, back off, have failed or are closed', async () => {
  const scene = await startScene();
  await scene.open('failed', 'deferred', 'closed', 'running', 'waiting');
  await scene.fail('failed', 'push_refused');
  await scene.fail('deferred', 'agent_failed');
  await close(scene, 'closed').then(scene.rest);
  await scene.survey(2 * graceMs);
  expect(await scene.findings()).toEqual([]);
});

it('loads no more for a survey when ten times as many Units wait', async () => {
  const scene = await startScene();
  const { ports } = scene;
  async function loadsWith(jobIds: string[]) {
    for (const jobId of jobIds) await scene.openJob(jobId);
    await scene.rest();
    const parse = jest.spyOn(JSON, 'parse');
    const reads = jest.spyOn(ports.store, 'readStream');
    await scene.reconciler.survey();
    const states = parse.mock.calls.filter(([text]) => text.includes('"jobIds"'));
    const loads = states.length + reads.mock.calls.length;
    jest.restoreAllMocks();
    return loads;
  }
  const few = await loadsWith(['running', 'a', 'b', 'c']);
  expect(few).toBeGreaterThan(0);
  expect(await loadsWith(Array.from({ length: 27 }, (_, index) => `more${index}`))).toBe(few);
});

it('does not count a sleep, or the time before an outage, as grace', async () => {
  const scene = await startScene();
  await scene.losing(['job.work_requested'], () => scene.open('a'));
  await scene.survey(0);
  scene.clock.advance(hourMs);
  await scene.survey(30_000);
  jest.spyOn(scene.ports.readModels, 'catchUp').mockRejectedValueOnce(new Error('Away.'));
  await expect(scene.reconciler.survey()).rejects.toThrow('Away.');
  await scene.expectOneRepair({ repair: 'sync_job' });
});

it('records nothing that the streams do not bear out', async () => {
  const scene = await startScene();
  await scene.open('a');
  await scene.sql('DELETE FROM read_intents');
  await scene.survey(2 * graceMs);
  expect(await scene.findings()).toEqual([]);
});

it('leaves the repairs to the reconciler that holds the lease', async () => {
  const scene = await startScene();
  await scene.losing(['job.work_requested'], () => scene.open('a'));
  await scene.survey(0);
  await scene.survey(2 * graceMs, [new Reconciler({ ...scene.ports, instanceId: 'standby' })]);
  expect(await scene.findings()).toEqual([]);
});

it('tries a repair three times, then escalates, and notices when the state is gone', async () => {
  const scene = await startScene();
  scene.lost.add('job.work_requested').add('finding.repair_started');
  await scene.open('a');
  await scene.survey(graceMs);
  for (const minutes of [1, 5, 20, 60]) {
    scene.clock.advance(minutes * 60_000);
    await scene.survey(0);
  }
  expect(await scene.findings()).toMatchObject([{ state: 'escalated', attempts: 3 }]);
  expect(scene.logLines.at(-1)).toContain('A repair has not worked.');

  await close(scene, 'a').then(scene.rest);
  await scene.survey(0);
  expect(await scene.findings()).toMatchObject([{ state: 'resolved', attempts: 3 }]);
});
