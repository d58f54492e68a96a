import {
  activeStep,
  cancelWorkflow,
  configureRepository,
  createWorkflow,
  repositories,
  templates,
  workflows,
} from '@syrus/domain';
import { blob, order, problem } from '@syrus/domain/testing';
import { startInstance } from '@syrus/projections/testing';
import { ActiveRun } from '../run/active-run';
import { AccountUse } from './account-use';
import { Meter, meteringMs } from './meter';

const tokens = (inputTokens: number) => ({ inputTokens, outputTokens: 0 });

async function startScene(settings: Record<string, unknown> = {}) {
  const instance = await startInstance();
  const { ports, send } = instance;
  const set = (changes: Record<string, unknown>) =>
    send(repositories, 'app', (known) => configureRepository(known, changes));
  await instance.register();
  await set(settings);
  let count = 0;

  async function agentRun(jobId: string) {
    const workflowId = `workflow${++count}`;
    await instance.openJob(jobId);
    const own = { ...order, subject: { kind: 'job', id: jobId } } as const;
    const wanted = { workflowId, intentId: workflowId, order: own, template: templates.initial };
    await send(workflows, workflowId, (none) => createWorkflow(none, wanted));
    await instance.claim(workflowId);
    await instance.endRun(workflowId);
    const workflow = (await instance.claim(workflowId)).state!;
    return ActiveRun.begin(ports, workflow, activeStep(workflow)!);
  }

  async function metered(jobId: string, agent = 'claude') {
    const run = await agentRun(jobId);
    const meter = await Meter.open(ports, run, agent);
    run.report.agent = { provider: agent, promptBlob: blob('a') };
    const { workflowId } = run.workflow;
    return { run, meter, workflowId, use: (usage: object) => meter.request.onUsage!(usage) };
  }

  async function spendOfJob(jobId: string) {
    await ports.readModels.catchUp();
    return ports.readModels.spend.total({ jobId });
  }
  return { ...instance, set, agentRun, metered, spendOfJob };
}

describe("a Run's meter", () => {
  it('allows the least of what the Run, the Job and the day have left', async () => {
    const scene = await startScene({ budget_run_usd: 4, budget_job_usd: 5, budget_day_usd: 7.5 });
    const allowed: unknown[] = [];
    for (const [jobId, costUsd] of [
      ['job', 2],
      ['job', 3],
      ['other', 2.5],
    ] as const) {
      const { meter, use } = await scene.metered(jobId);
      const { usd, problem } = meter.request.costLimit!;
      allowed.push([usd, /budget_\w+/.exec(problem.fix!)![0]]);
      await use({ costUsd });
      await meter.close(undefined);
    }
    expect(allowed).toEqual([
      [4, 'budget_run_usd'],
      [3, 'budget_job_usd'],
      [2.5, 'budget_day_usd'],
    ]);

    const late = await scene.agentRun('third');
    await expect(Meter.open(scene.ports, late, 'claude')).rejects.toThrow('$7.50 for 2030-01-01');
    expect(late.report).toMatchObject({ ceiling: { scope: 'day', limit: 7.5 } });
  });

  it('stops the agent at a ceiling, and records which', async () => {
    const { run, meter, use } = await (await startScene({ budget_run_tokens: 100 })).metered('job');
    expect(await use(tokens(99))).toBeUndefined();
    const stop = await use({ inputTokens: 99, outputTokens: 1 });
    await meter.close(stop);

    expect(stop?.code).toBe('budget_reached');
    expect(run.report.ceiling).toEqual({ scope: 'run', unit: 'tokens', limit: 100 });
  });

  it('notices what other Runs spend meanwhile, and a ceiling that moves', async () => {
    const scene = await startScene({ budget_day_tokens: 1000 });
    const [one, two] = [await scene.metered('one'), await scene.metered('two')];
    expect(await one.use(tokens(600))).toBeUndefined();
    expect((await two.use(tokens(400)))?.code).toBe('budget_reached');

    await scene.set({ budget_day_tokens: 2000 });
    scene.clock.advance(meteringMs);
    expect(await one.use(tokens(1500))).toBeUndefined();
  });

  it('counts the spend of a Run that was cancelled', async () => {
    const scene = await startScene();
    const { meter, use, workflowId } = await scene.metered('job');
    await use(tokens(10));
    await scene.send(workflows, workflowId, cancelWorkflow);
    await use({ ...tokens(30), costUsd: 0.5 });
    await meter.close(undefined);

    expect(await scene.spendOfJob('job')).toEqual({
      usd: { known: 0.5, unknownRuns: 0 },
      tokens: { known: 30, unknownRuns: 0 },
    });
  });

  it('leaves what it last saw, as a lower bound, when its executor dies', async () => {
    const scene = await startScene();
    const { use, workflowId } = await scene.metered('job');
    await use(tokens(10));
    await scene.endRun(workflowId, 'worker_died');

    expect(await scene.spendOfJob('job')).toEqual({
      usd: { known: 0, unknownRuns: 1 },
      tokens: { known: 10, unknownRuns: 1 },
    });
  });

  it.each([
    [undefined, [expect.stringContaining('gave no cost')]],
    [0.1, undefined],
  ])('warns if an agent that can report dollars gives none (%s)', async (costUsd, warnings) => {
    const { run, meter, use } = await (await startScene({ budget_job_usd: 1 })).metered('job');
    await use({ ...tokens(10), costUsd });
    await meter.close(undefined);

    expect(run.report.warnings).toEqual(warnings);
  });

  it('warns that a ceiling in dollars cannot bound an agent that reports none', async () => {
    const { run, use } = await (await startScene({ budget_job_usd: 1 })).metered('job', 'codex');

    expect(await use(tokens(1e9))).toBeUndefined();
    expect(run.report.warnings).toEqual([
      'The codex agent reports no dollars, so budget_job_usd cannot count or stop what it spends. Set a ceiling in tokens.',
    ]);
  });
});

describe("a Run's use of an account", () => {
  const withAccount = (account: string): any => ({ name: 'claude', account: async () => account });

  it('keeps later Runs from a limited account, which holds the reset for them', async () => {
    const { ports, agentRun } = await startScene();
    const use = await AccountUse.begin(ports, await agentRun('one'), withAccount('a'));
    const retryAt = '2030-01-01T05:00:00.000Z';
    const ended = await use.end({ problem: problem('agent_usage_limit', { retryAt }) });
    expect(ended).toEqual(problem('agent_usage_limit'));

    const next = await agentRun('two');
    await expect(AccountUse.begin(ports, next, withAccount('a'))).rejects.toMatchObject({
      problem: { code: 'provider_held', fix: expect.stringContaining(retryAt) },
    });
    await expect(AccountUse.begin(ports, next, withAccount('b'))).resolves.toBeDefined();
  });

  it('warns of low quota', async () => {
    const { ports, agentRun } = await startScene();
    const run = await agentRun('job');
    const use = await AccountUse.begin(ports, run, withAccount('a'));
    await use.end({ quota: [{ remainingPercent: 25 }] });
    await use.end({ quota: [{ remainingPercent: 24 }] });

    expect(run.report.warnings).toEqual([expect.stringContaining('claude:a has 24% of its quota')]);
  });
});
