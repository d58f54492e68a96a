import {
  installAgentPrograms,
  startScriptedModel,
  type ScriptedModel,
  type Turn,
} from '@syrus/testkit';
import { runsOf, setScene } from './harness';
import { repositoryName } from './harness/scene';

let claude: string;
let model: ScriptedModel;

beforeAll(async () => void ({ claude } = await installAgentPrograms()), 900_000);
afterEach(() => model.close());

it('stops an agent at its budget, waits out a usage limit, and loses no work', async () => {
  let turns: Turn[] = [{ shell: 'echo kept > early.txt' }, ...Array(9).fill({ shell: 'true' })];
  model = await startScriptedModel(() => turns);
  const scene = await setScene({
    env: {
      ...model.environment('claude'),
      ANTHROPIC_API_KEY: '',
      CLAUDE_CODE_OAUTH_TOKEN: 'dummy-subscription-token',
      SYRUS_CLAUDE_PATH: claude,
      SYRUS_AGENT_COMMAND: undefined,
      SYRUS_RETRY_DELAYS_SECONDS: 'none',
    },
  });
  await scene.up();
  await scene.syrus('repo', 'set', repositoryName, 'budget_run_usd=$0.004');
  scene.labelIssue();
  await scene.jobWhen('waits for its budget', ({ wait }) => wait?.reason === 'budget');
  expect(model.requests).toHaveLength(2);
  expect(await scene.syrus('budget', 'JOB-1')).toMatch(/Run +dollars +\$0.0050 +\$0.0040 +reached/);

  const resetsAt = new Date(Math.ceil(Date.now() / 1000 + 7200) * 1000);
  turns = [{ usageLimitUntil: resetsAt }];
  await scene.syrus('repo', 'set', repositoryName, 'budget_run_usd=1');
  await scene.jobWhen('waits for the reset', ({ wait }) =>
    wait?.fix.includes(resetsAt.toISOString()),
  );
  expect(await scene.syrus('provider', 'list')).toMatch(
    /claude:\w{8} +admin +usage limit +unknown/,
  );

  turns = [
    { tool: 'submit_summary', args: { pr_title: 'Keep it', pr_body: 'Kept.', summary: 'Kept.' } },
    { tool: 'submit_test_plan', args: { steps: ['Read it'] } },
  ];
  model.quota = { usedPercent: 95, resetsAt };
  await scene.syrus('provider', 'override', 'claude', '--reason', 'Bought credit');
  const job = await scene.settled();

  const codes = runsOf(job, 'implement').map(({ problem }) => problem?.code);
  expect(codes).toEqual(['budget_reached', 'agent_usage_limit', undefined]);
  expect(job.warnings).toContainEqual(expect.stringContaining('has 5% of its quota left'));
  expect(scene.repository.pullRequest(2).changedFiles()).toEqual(['early.txt']);
  expect(job.costUsd).toBeCloseTo(0.0125, 6);
  expect(await scene.syrus('provider', 'show', 'claude')).toMatch(
    /quota low[^]*5% [^]*Bought credit/,
  );
});
