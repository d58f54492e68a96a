import {
  installOpenCode,
  itLong,
  type ScriptedModel,
  startScriptedModel,
  type Turn,
  until,
} from '@syrus/testkit';
import { runsOf, setScene } from './harness';
import { endedTurn } from './harness/chats';
import { request } from './harness/requests';

const summary = { pr_title: 'Greet the world', pr_body: 'Sent over MCP.', summary: 'Greets.' };
const work: Turn[] = [
  { shell: 'echo hello > greeting.txt; env' },
  { tool: 'submit_summary', args: summary },
  { tool: 'submit_test_plan', args: { steps: ['Read greeting.txt'] } },
];

let program: string;
let model: ScriptedModel;

beforeAll(async () => void (program = await installOpenCode()), 900_000);
beforeEach(async () => void (model = await startScriptedModel(() => work)));
afterEach(() => model.close());

function setOpenCodeScene() {
  const env = model.openCodeEnvironment(program);
  return setScene({ env: { ...env, SYRUS_AGENT: undefined, SYRUS_AGENT_COMMAND: undefined } });
}

it('OpenCode opens a pull request, with its summary sent over MCP', async () => {
  const scene = await setOpenCodeScene();
  await scene.up();
  scene.labelIssue('Add a greeting');
  const job = await scene.settled();

  const pull = scene.repository.pullRequest(2);
  expect(pull.title).toBe(summary.pr_title);
  expect(pull.body).toContain(summary.pr_body);
  expect(pull.changedFiles()).toEqual(['greeting.txt']);
  expect(runsOf(job, 'implement')[0]!.agent).toMatchObject({
    provider: 'acp',
    model: 'scripted/priced',
    turns: 4,
    inputTokens: 4000,
    outputTokens: 200,
    costUsd: 0.015,
  });
  expect(await scene.syrus('job', 'log', 'JOB-1')).toMatch(/\$ echo hello[^]*submit_summary/);
  expect(model.refusedHosts).toEqual([]);
  expect(model.requests[0]!.headers['x-api-key']).toBe(scene.env.SCRIPTED_API_KEY);
  expect(await scene.everythingKept()).not.toContain(scene.env.SCRIPTED_API_KEY);
});

itLong('a wrong key gives one message, and the work goes on once it is mended', async () => {
  const scene = await setOpenCodeScene();
  const rightKey = scene.env.SCRIPTED_API_KEY;
  model.script = () =>
    model.requests.at(-1)!.headers['x-api-key'] === rightKey ? work : [{ fail: 401 }];
  scene.env.SCRIPTED_API_KEY = 'a-revoked-dummy-key';
  await scene.up();
  scene.labelIssue('Add a greeting');
  const job = await scene.jobWhen(
    'its key is refused',
    (job) => runsOf(job, 'implement')[0]?.problem,
  );

  expect(runsOf(job, 'implement')[0]!.problem).toEqual({
    code: 'agent_unauthorized',
    message: 'OpenCode failed: A scripted failure.',
    fix: 'Set SCRIPTED_API_KEY to a valid key, and restart Syrus.',
  });
  const { items } = await until('the inbox shows it', async () => {
    const { groups } = JSON.parse(await scene.text('/inbox'));
    return groups.find(({ need, items }) => need === 'agent' && items.length > 0);
  });
  expect(items).toMatchObject([{ id: 'JOB-1', fix: expect.stringContaining('SCRIPTED_API_KEY') }]);
  await scene.server.stop();
  scene.env.SCRIPTED_API_KEY = rightKey;
  await scene.up();
  expect(await scene.settled()).toMatchObject({ phase: 'implemented', workflows: [{}] });
  expect(await scene.syrus('doctor')).toContain('acp is set up');
});

itLong('OpenCode reads, proposes and remembers in a chat', async () => {
  model.script = (prompt) =>
    prompt.includes('Sure?')
      ? [{ say: 'As I said.' }]
      : [
          { shell: 'cat greeting.txt' },
          { tool: 'propose_job', args: { title: 'Greet twice', prompt: 'Say it twice.' } },
          { say: 'It greets once.' },
        ];
  const scene = await setOpenCodeScene();
  scene.repository.commit('maintainer', { files: { 'greeting.txt': 'a rare greeting\n' } });
  await scene.up();
  const { id } = await request(scene, 'POST /chats', { text: 'How often?' });
  expect(await endedTurn(scene, id)).toMatchObject({
    answer: 'It greets once.',
    agent: 'acp',
    costUsd: expect.closeTo(0.01125, 6),
  });
  expect(model.requests.at(-1)!.toolResults[0]).toContain('a rare greeting');
  expect(JSON.parse(await scene.text(`/proposals?chat=${id}`))).toMatchObject([
    { kind: 'job', state: 'pending' },
  ]);

  await request(scene, `POST /chats/${id}/turns`, { text: 'Sure?' });
  expect(await endedTurn(scene, id)).toMatchObject({ answer: 'As I said.', costUsd: 0.00375 });
  expect(model.requests.at(-1)!.prompts.join()).toMatch(/How often[^]*It greets once[^]*Sure/);
  expect(await scene.everythingKept()).not.toContain(scene.env.SCRIPTED_API_KEY);
});
