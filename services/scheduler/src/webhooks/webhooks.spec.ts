import { webhookTopics } from '@syrus/contracts';
import {
  addWebhook,
  allWebhooks,
  jobs,
  notePoll,
  noteReached,
  observePullRequest,
  reachedBudgets,
  removeWebhook,
  repositories,
  webhooks,
} from '@syrus/domain';
import { closedAfterTest } from '@syrus/projections/testing';
import { newSigningSecret } from '@syrus/service-kit';
import { startReceiver, until } from '@syrus/testkit';
import { startScene } from '../scheduler.fixture';
import { Courier } from './courier';

async function start() {
  const scene = await startScene({ SYRUS_HEARTBEAT_SECONDS: '0.1' });
  const { ports, clock } = scene.instance;
  async function add(name: string, more: object = {}) {
    const receiver = closedAfterTest(await startReceiver());
    const secret = { url: receiver.url, signingSecret: newSigningSecret() };
    const secretId = await ports.secrets.put(JSON.stringify(secret));
    const common = { format: 'json' as const, topics: [...webhookTopics], repositoryIds: [] };
    const added = { webhookId: name, name, host: 'receiver', secretId, ...common, ...more };
    clock.advance(1);
    await scene.send(webhooks, allWebhooks, (known) => addWebhook(known, added));
    return receiver;
  }
  async function land(jobId: string) {
    await scene.open(jobId);
    const pull = { number: 4, url: 'http://127.0.0.1:1/pull/4', fromFork: false };
    await scene.send(jobs, jobId, (job) => observePullRequest(job, { ...pull, state: 'open' }));
    await scene.send(jobs, jobId, (job) => observePullRequest(job, { ...pull, state: 'merged' }));
  }
  async function queued(name: string) {
    await scene.rest();
    return (await ports.readModels.deliveries.latest(name)).reverse();
  }
  const typesFor = async (name: string) => (await queued(name)).map(({ message }) => message.type);
  const attempt = (name: string, count: number) =>
    until(`attempt ${count} has ended`, async () =>
      (await queued(name)).find(({ attempts }) => attempts === count),
    );
  return { ...scene, ports, clock, add, land, queued, typesFor, attempt };
}

it('sends each occasion once, to those who asked before it, with duplicates and two senders', async () => {
  const scene = await start();
  const all = await scene.add('all');
  await scene.add('landings', { topics: ['job.landed'] });
  await scene.add('elsewhere', { repositoryIds: ['other'] });
  const second = new Courier(scene.ports);
  second.onApplicationBootstrap();
  closedAfterTest({ close: () => second.onModuleDestroy() });

  await scene.open('broken');
  await scene.run('broken', 'grader_failed');
  await scene.land('good');
  const ceiling = { scope: 'job', unit: 'usd', limit: 5 } as const;
  const reached = { repositoryId: 'app', jobId: 'good', ceiling, message: 'Full.', fix: 'Raise.' };
  await scene.send(reachedBudgets, 'one', (known) => noteReached(known, reached));
  await scene.add('late');
  for (const record of (await scene.itsEvents()).reverse()) await scene.deliver(record);

  await until('all is sent', async () =>
    (await scene.queued('all')).every(({ state }) => state === 'delivered'),
  );
  expect(all.requests.map(({ body }) => JSON.parse(body))).toMatchObject([
    { type: 'job.needs_person', data: { need: 'failed', job: { id: 'JOB-1' } } },
    { type: 'job.landed', data: { job: { id: 'JOB-2' } } },
    { type: 'budget.reached', data: { setting: 'budget_job_usd', limit: 5, fix: 'Raise.' } },
  ]);
  expect(await scene.typesFor('landings')).toEqual(['job.landed']);
  expect([await scene.typesFor('elsewhere'), await scene.typesFor('late')]).toEqual([[], []]);
});

it('tells of a repository whose token is refused, and not of an outage or its end', async () => {
  const scene = await start();
  await scene.add('team');
  const codes = [
    'forge_unavailable',
    'forge_unauthorized',
    'forge_unauthorized',
    undefined,
  ] as const;
  for (const code of codes) {
    const problem = code && { code, message: 'No.', fix: 'Mend it.' };
    await scene.send(repositories, 'app', (known) => notePoll(known, problem));
  }
  expect((await scene.queued('team')).map(({ message }) => message)).toMatchObject([
    {
      type: 'repository.needs_person',
      data: { message: 'No.', fix: 'Mend it.', repository: expect.stringContaining('/') },
    },
  ]);
});

it("tells once of each fault in an agent's set-up, however often the Job is tried", async () => {
  const scene = await start();
  await scene.add('team');
  await scene.open('one');
  const attempts = [
    ['forge_unavailable', 0],
    ['agent_missing', 1],
    ['agent_missing', 1],
    ['agent_unauthorized', 2],
    ['forge_unavailable', 2],
    ['agent_unauthorized', 2],
    ['grader_failed', 3],
  ] as const;
  for (const [code, told] of attempts) {
    await scene.run('one', code);
    expect([code, (await scene.queued('team')).length]).toEqual([code, told]);
    await scene.elapse(15 * 60_000);
  }
  const needs = (await scene.queued('team')).map(({ message }) => message.data.need);
  expect(needs).toEqual(['agent', 'agent', 'failed']);
});

it('tries again under the same id, across a restart, and follows no redirect', async () => {
  const scene = await start();
  const receiver = await scene.add('team');
  receiver.answer = 307;
  await scene.land('good');
  const { error, deliveryId } = await scene.attempt('team', 1);
  expect(error).toBe('receiver answered 307. Redirects are not followed.');

  receiver.answer = 204;
  await scene.restart(async () => scene.clock.advance(5000));
  expect(await scene.attempt('team', 2)).toMatchObject({ state: 'delivered' });
  const ids = receiver.requests.map(({ headers }) => headers['webhook-id']);
  expect(ids).toEqual([deliveryId, deliveryId]);
});

it('holds up no work and no other webhook for one that hangs, and lets go of it on removal', async () => {
  const scene = await start();
  const dead = await scene.add('dead');
  dead.answer = 'never';
  const alive = await scene.add('alive');
  await scene.land('first');
  await until('the dead one is called', () => dead.requests.length === 1);
  await scene.land('second');
  await until('the other has both', () => alive.requests.length === 2);
  expect((await scene.queued('dead')).map(({ attempts }) => attempts)).toEqual([0, 0]);

  await scene.send(webhooks, allWebhooks, (known) => removeWebhook(known, known![0]!));
  await until('its lease is free', async () => !(await scene.ports.keys.get('webhook:dead')));
  await scene.land('third');
  await until('the other has all', () => alive.requests.length === 3);
  expect(dead.requests).toHaveLength(1);
});
