import type { AgentReport, ProblemCode } from '@syrus/contracts';
import { blob } from '../samples.fixture';
import { run, workflowOf } from '../story.fixture';
import { step } from '../templates/nodes';
import { conversationToContinue } from './conversation';
import { resumeWorkflow } from './lifecycle';

const [first, second] = [blob('1'), blob('2')];
const said = (more: Partial<AgentReport>) => ({
  agent: { provider: 'claude', promptBlob: blob('a'), ...more },
});

it.each<[string, ProblemCode, Partial<AgentReport> | undefined, string | undefined]>([
  ['was paused in a turn', 'paused', { conversationBlob: second, turns: 0 }, second],
  ['failed after some work', 'agent_failed', { conversationBlob: second, turns: 3 }, second],
  ['died with its executor', 'worker_died', undefined, first],
  ['could not start its program', 'agent_failed', {}, first],
  ['was of another provider', 'paused', { provider: 'command' }, undefined],
  ['got no reply but an error', 'agent_failed', { conversationBlob: second, turns: 0 }, undefined],
  ['outgrew the context', 'prompt_too_large', { conversationBlob: second, turns: 3 }, undefined],
])('picks the conversation after a Run that %s', (_, code, agent, expected) => {
  const { state } = workflowOf({ root: step('implement') }).after(
    ...run('agent_timed_out', said({ conversationBlob: first })),
    (workflow) => resumeWorkflow(workflow, 2),
    ...run(code, agent && said(agent)),
  );
  expect(conversationToContinue(state, 'claude')).toBe(expected);
});
