import {
  closeJob,
  createAdmin,
  intents,
  type Job,
  jobs,
  recordIntent,
  removeRepository,
  reopenJob,
  repositories,
  retryJob,
  runManually,
  setAgentCredential,
  setForgeCredential,
  users,
} from '@syrus/domain';
import { blob, checkpoint, order } from '@syrus/domain/testing';
import { until } from '@syrus/testkit';
import { startScene } from './scheduler.fixture';

const minute = 60_000;
const cancel = (job: Job) => closeJob(job, 'cancelled');

describe('admission', () => {
  it('fills the slots, and gives a freed or added one to the longest waiter', async () => {
    const scene = await startScene();
    const names = ['a', 'b', 'c', 'd', 'e'];
    await scene.open(...names);
    expect(await scene.phases(...names)).toEqual([
      'running',
      'running',
      'queued',
      'queued',
      'queued',
    ]);
    await scene.run('a', 'config_invalid');
    expect(await scene.phases(...names)).toEqual([
      'failed',
      'running',
      'running',
      'queued',
      'queued',
    ]);
    await scene.setSlots(3);
    expect(await scene.phases(...names)).toEqual([
      'failed',
      'running',
      'running',
      'running',
      'queued',
    ]);
    await scene.setSlots(1);
    await scene.run('b', 'config_invalid');
    expect(await scene.phases(...names)).toEqual([
      'failed',
      'failed',
      'running',
      'running',
      'queued',
    ]);
  });

  it('lets one Unit have a branch, and lets others pass the one that waits for it', async () => {
    const scene = await startScene();
    await scene.open('holder');
    const { branch } = await scene.job('holder');
    await scene.send(intents, 'rival', (none) =>
      recordIntent(none, 'rival', {
        ...order,
        subject: { kind: 'job', id: 'holder' },
        branch,
        jobIds: [],
      }),
    );
    scene.instance.clock.advance(1);
    await scene.open('later');
    const holders = async () => (await scene.grants()).map(({ intentId }) => intentId);
    expect(await scene.phases('later')).toEqual(['running']);
    expect(await holders()).not.toContain('rival');

    await scene.send(jobs, 'holder', cancel);
    expect(await holders()).toContain('rival');
  });

  it('starts no more than the slots from a backlog, and leaks none when it is all cancelled', async () => {
    const scene = await startScene();
    const names = Array.from({ length: 12 }, (_, index) => `job${index}`);
    await scene.restart(() => Promise.all(names.map((name) => scene.instance.openJob(name))));
    expect(await scene.instance.ports.readModels.runs.count('queued')).toBe(2);

    await Promise.all(names.map((name) => scene.send(jobs, name, cancel)));
    expect(await scene.grants()).toEqual([]);
    expect(await scene.instance.ports.readModels.runs.count('queued')).toBe(0);
    expect((await Promise.all(names.map(scene.job))).flatMap(({ work }) => work)).toEqual([]);
  });
});

describe("a Job's work", () => {
  it('runs one at a time, each from the checkpoint of the one before', async () => {
    const scene = await startScene();
    await scene.open('job');
    await scene.send(jobs, 'job', (job) => runManually(job, blob('e')));
    expect(await scene.workflows('job')).toHaveLength(1);

    await scene.run('job', 'config_invalid', { checkpoint });
    expect((await scene.workflows('job'))[1]).toMatchObject({
      order: { trigger: 'manual', promptBlob: blob('e'), startFrom: checkpoint },
      steps: [{ kind: 'manual' }],
    });
  });

  it('closes the Job if it finds nothing to change', async () => {
    const scene = await startScene();
    await scene.open('job');
    await scene.run('job');
    await scene.run('job', 'no_changes');
    await scene.run('job', undefined, { report: { conclusion: 'no_changes' } });
    expect((await scene.job('job')).closureReason).toBe('no_changes');
    expect(await scene.grants()).toEqual([]);
  });

  it('is stopped before it starts anew, if the Job is cancelled and reopened at once', async () => {
    const scene = await startScene();
    await scene.open('job');
    await scene.restart(async () => {
      await scene.instance.send(jobs, 'job', cancel);
      await scene.instance.send(jobs, 'job', (job) => reopenJob(job, 'operator'));
    });
    expect((await scene.workflows('job')).map(({ state }) => state)).toEqual([
      'cancelled',
      'queued',
    ]);
    expect(await scene.grants()).toHaveLength(1);
  });

  it('is cancelled with its repository, also if a poll was still opening the Job', async () => {
    const scene = await startScene();
    await scene.open('running');
    await scene.send(repositories, 'app', removeRepository);
    await scene.open('late');
    expect(await scene.phases('running', 'late')).toEqual(['closed', 'closed']);
    expect(await scene.workflows('late')).toEqual([]);
    expect(await scene.grants()).toEqual([]);
  });
});

describe('a failed Run', () => {
  it('of a dead worker keeps its slot, until that budget is spent', async () => {
    const scene = await startScene({ SYRUS_WORKER_RETRIES: '1' });
    await scene.setSlots(1);
    await scene.open('job', 'waiter');
    await scene.run('job', 'worker_died');
    expect(await scene.phases('job', 'waiter')).toEqual(['running', 'queued']);
    await scene.run('job', 'worker_died');
    expect(await scene.phases('job', 'waiter')).toEqual(['failed', 'running']);
  });

  it("is woken by the scheduler's own sweep", async () => {
    const scene = await startScene();
    await scene.open('job');
    await scene.run('job', 'prepare_failed');
    scene.instance.clock.advance(5 * minute);
    await until('a Run is queued', () => scene.instance.ports.readModels.runs.count('queued'));
    expect(await scene.phases('job')).toEqual(['running']);
  });

  it('that lacked a credential is tried again on a restart or a new token', async () => {
    const scene = await startScene();
    await scene.open('job');
    await scene.run('job', 'agent_unauthorized');
    expect(await scene.phases('job')).toEqual(['queued']);
    await scene.restart();
    await until('it runs again', async () => (await scene.phases('job'))[0] === 'running');
    await scene.rest();

    await scene.run('job', 'forge_unauthorized');
    await scene.send(users, 'admin', (user) => createAdmin(user, 'admin'));
    await scene.send(users, 'admin', (user) =>
      setForgeCredential(user, { apiUrl: 'forge', secretId: '1', login: 'maintainer' }),
    );
    expect(await scene.phases('job')).toEqual(['running']);

    await scene.run('job', 'agent_unauthorized');
    await scene.send(users, 'admin', (user) =>
      setAgentCredential(user, {
        provider: 'claude',
        kind: 'claude-key',
        secretId: '2',
        account: 'new',
      }),
    );
    expect(await scene.phases('job')).toEqual(['running']);
  });
});

it('does nothing more when every event comes again, backwards or all at once', async () => {
  const scene = await startScene();
  await scene.open('retried', 'deferred', 'cancelled', 'running', 'waiting');
  await scene.run('retried', 'worker_died');
  await scene.run('retried', 'config_invalid');
  await scene.run('deferred', 'prepare_failed');
  await scene.send(jobs, 'cancelled', cancel);
  await scene.send(jobs, 'retried', retryJob);
  const log = await scene.instance.wholeLog();

  const events = await scene.itsEvents();
  for (const event of events.toReversed()) await scene.deliver(event);
  await Promise.all(events.map(scene.deliver));
  expect((await scene.instance.wholeLog()).slice(log.length)).toEqual([]);
});
