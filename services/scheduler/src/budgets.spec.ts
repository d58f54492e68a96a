import type { BudgetReached } from '@syrus/contracts';
import { configureRepository, repositories } from '@syrus/domain';
import { blob } from '@syrus/domain/testing';
import { decodeEvent } from '@syrus/event-store';
import { startSteeredScene } from './admission.fixture';

const hour = 3_600_000;
const spent = (usage: object, more: object = {}) => ({
  report: { agent: { provider: 'claude', promptBlob: blob('a'), ...usage }, ...more },
});

/** `job` is at its `implement` Step. */
async function startScene(settings: Record<string, unknown>) {
  const scene = await startSteeredScene();
  const set = (changes: Record<string, unknown>) =>
    scene.send(repositories, 'app', (known) => configureRepository(known, changes));
  await set(settings);
  await scene.open('job');
  await scene.run('job');
  const announced = async () =>
    (await scene.instance.wholeLog())
      .filter(({ type }) => type === 'budget.reached')
      .map((record) => (decodeEvent(record).data as BudgetReached).ceiling);
  return { ...scene, set, announced };
}

it("pauses a Job at its ceiling, with failed Runs' spend, until that is raised", async () => {
  const scene = await startScene({ budget_job_usd: '$0.30' });
  await scene.run('job', 'agent_failed', spent({ costUsd: 0.1 }));
  await scene.elapse(hour);
  await scene.run('job', 'agent_failed', spent({ costUsd: 0.2 }));
  await scene.elapse(48 * hour);
  await scene.open('other');

  expect(await scene.wait('job')).toMatchObject({
    reason: 'budget',
    message: 'JOB-1 has reached its ceiling of $0.30.',
    fix: 'Raise it with `syrus repo set maintainer/app budget_job_usd=AMOUNT`.',
  });
  expect(await scene.running('job', 'other')).toEqual(['other']);
  await scene.set({ budget_job_usd: 0.31 });
  expect(await scene.running('job')).toEqual(['job']);
});

it("pauses a repository's work at the day's ceiling, says so once, and goes on at midnight UTC", async () => {
  const scene = await startScene({ budget_day_tokens: '1k' });
  await scene.run('job', undefined, spent({ inputTokens: 900, outputTokens: 100 }));
  await scene.open('second', 'third');
  for (const record of await scene.itsEvents()) await scene.deliver(record);

  expect(await scene.running('job', 'second', 'third')).toEqual(['job']);
  expect((await scene.wait('third'))?.message).toContain('1,000 tokens for 2030-01-01 (UTC)');
  expect(await scene.announced()).toEqual([
    { scope: 'day', unit: 'tokens', limit: 1000, day: '2030-01-01' },
  ]);
  await scene.setSlots(3);
  await scene.elapse(Date.parse('2030-01-02') - +scene.instance.clock.now() - 1);
  expect(await scene.running('second', 'third')).toEqual([]);
  await scene.elapse(1);
  expect(await scene.running('second', 'third')).toEqual(['second', 'third']);
});

it.each([
  ['a Run', 'run', { costUsd: 1.1 }],
  ['a Job, by a cost that the agent then did not report', 'job', {}],
])(
  'never starts again what the ceiling of %s stopped, until it is raised',
  async (_, scope, usage) => {
    const setting = `budget_${scope}_usd`;
    const scene = await startScene({ [setting]: 1 });
    const ceiling = { scope, unit: 'usd', limit: 1 };
    await scene.run('job', 'budget_reached', spent(usage, { ceiling }));
    await scene.elapse(48 * hour);
    await scene.set({ [setting]: 0.5 });
    await scene.set({ [setting]: 1 });
    await scene.restart();

    expect((await scene.wait('job'))?.reason).toBe('budget');
    expect(await scene.grants()).toEqual([]);
    expect(await scene.announced()).toEqual([ceiling, { ...ceiling, limit: 0.5 }]);
    await scene.set({ [setting]: 2 });
    expect(await scene.running('job')).toEqual(['job']);
    expect((await scene.intentOf('job')).retriesSpent).toEqual({ automatic: 0, worker: 0 });
  },
);

it('holds nothing for spend that is unknown, and lets go when the ceiling is removed', async () => {
  const scene = await startScene({ budget_day_usd: 0.01 });
  await scene.run('job', undefined, spent({ inputTokens: 5000, outputTokens: 1 }));
  await scene.setSlots(3);
  await scene.open('second');
  await scene.set({ budget_day_tokens: 5000 });
  await scene.open('third');
  expect(await scene.running('second', 'third')).toEqual(['second']);

  await scene.set({ budget_day_tokens: null });
  expect(await scene.running('third')).toEqual(['third']);
});
