import { existsSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { temporaryDirectory, until, type Turn } from '@syrus/testkit';
import { textOf, usageOf, type RealAgent } from './real-agent.fixture';
import { subscriptionContract } from './subscription.contract';
import { confined } from './workbench.fixture';

const note: Turn = { tool: 'submit_note', args: { text: 'Noted.' } };

/**
 * What holds for every provider that drives a real agent program. The tests run side by side,
 * because Codex idles for two seconds before it exits.
 */
export function realAgentContract(agent: RealAgent): void {
  const isAcp = agent.name === 'acp';
  const credentials = isAcp ? ['an API key'] : ['an API key', 'a subscription'];
  const modelPrefix = isAcp ? 'scripted/' : '';
  if (!isAcp) subscriptionContract(agent);

  describe('doing a task', () => {
    it.concurrent.each(
      credentials.flatMap((each) => [[each, confined] as const, [each, 'off'] as const]),
    )('works with %s and the sandbox %s', async (credential, sandbox) => {
      const bench = await agent.bench(
        [
          { shell: 'echo héllo > greeting.txt; env > environment.txt; cat greeting.txt' },
          note,
          { say: 'I wrote the greeting.' },
        ],
        { subscription: credential === 'a subscription' },
      );
      const result = await bench.run({
        sandbox,
        // As when the program is installed in the operator's home.
        hidden: [resolve(agent.program, '../../..')],
        variables: { DATABASE_NAME: 'orders' },
      });

      expect(result.problem).toBeUndefined();
      expect(result.finalMessage).toBe('I wrote the greeting.');
      expect(result.usage).toMatchObject(usageOf(3));
      expect(bench.lastRequest.body).toMatchObject({
        model: result.model?.replace(modelPrefix, ''),
      });
      expect(bench.read('greeting.txt')).toBe('héllo\n');
      expect(bench.notes).toEqual(['Noted.']);
      expect(bench.lastRequest.toolResults[1]).toContain('Recorded note 1.');
      expect(bench.transcript).toMatch(/\$ .*greeting\.txt.*\nhéllo[^]*submit_note[^]*I wrote/);
      expect(bench.model.refusedHosts).toEqual([]);

      const secrets = await bench.provider.secrets();
      expect(secrets).toContain(bench.presentedCredential);
      expect(bench.read('environment.txt')).toContain('DATABASE_NAME=orders');
      for (const secret of secrets) expect(bench.read('environment.txt')).not.toContain(secret);
    });

    it.concurrent("passes on the repository's guidance and the chosen model", async () => {
      const bench = await agent.bench([{ shell: 'echo ok > done.txt' }, note]);
      bench.write('CLAUDE.md', 'Indent with tabs.');
      bench.write('AGENTS.md', 'Name tests "should…".');
      const result = await bench.run({ model: `${modelPrefix}house-model` });

      const sent = JSON.stringify(bench.model.requests[0]!.body);
      expect(sent.match(/Indent with tabs|should…/g)).toEqual(['Indent with tabs', 'should…']);
      expect(bench.lastRequest.body).toMatchObject({ model: 'house-model' });
      expect(result.model).toBe(`${modelPrefix}house-model`);
      expect(result.usage.costUsd).toBeUndefined();
      expect(bench.read('done.txt')).toBe('ok\n');
      expect(bench.notes).toEqual(['Noted.']);
    });

    it.concurrent('gives the agent all of a 2 MB prompt', async () => {
      const filler = 'A line of a long log.\n'.repeat(50_000);
      const prompt = `First words.\n${filler}The middle.\n${filler}Last words.`;
      const bench = await agent.bench([]);
      bench.model.script = (seen) => [{ shell: `cp ${/\/\S+prompt\.md/.exec(seen)?.[0]} copy` }];
      const result = await bench.run({ prompt });

      expect(result.problem).toBeUndefined();
      expect(bench.lastRequest.prompt).toMatch(/^First words\.[^]*Last words\./);
      expect(bench.read('copy') === prompt).toBe(true);
    });

    it.concurrent('keeps a credential that the agent repeats out of the result', async () => {
      const bench = await agent.bench([]);
      const [secret] = await bench.provider.secrets();
      bench.model.script = () => [{ say: `The key is ${secret}.` }];
      const result = await bench.run();

      expect(result.finalMessage).toBe('The key is [redacted].');
      if (isAcp) expect(result.conversation).toBeUndefined();
      else expect(result.conversation).toContain('The key is [redacted].');
      expect(JSON.stringify(result)).not.toContain(secret);
    });
  });

  describe('a conversation', () => {
    it.concurrent('continues on another executor, with the usage of each Run alone', async () => {
      const here = await agent.bench([{ shell: 'echo one' }, { shell: 'echo two' }]);
      const first = await here.run({ prompt: 'Write it.', sandbox: 'off' });
      const there = await agent.bench([{ shell: 'pwd > where.txt' }, note], { after: here });
      const second = await there.run({ prompt: 'Repair it.', conversation: first.conversation });
      const last = await agent.bench([], { after: here });
      const third = await last.run({ prompt: 'Sum it up.', conversation: second.conversation });

      const firstLines = last.lastRequest.prompts.map((prompt) => prompt.split('\n')[0]);
      expect(firstLines).toEqual(['Write it.', 'Repair it.', 'Sum it up.']);
      expect(there.read('where.txt')).toBe(`${there.workspace}\n`);
      expect(there.notes).toEqual(['Noted.']);
      expect(third.sessionId).toBe(first.sessionId);
      expect(second.usage).toEqual(first.usage);
      expect(third.usage).toMatchObject(usageOf(1));
    });

    it.concurrent('starts anew if it is damaged', async () => {
      const bench = await agent.bench([{ say: 'Fresh.' }]);
      const sessionId = '0b0e7a52-6c0f-4f0e-9a53-5d3b1c7e2f10';
      const conversation = JSON.stringify({ provider: agent.name, sessionId, log: 'damaged\n' });
      const result = await bench.run({ conversation });

      expect(result.problem).toBeUndefined();
      expect(result.finalMessage).toBe('Fresh.');
      expect(bench.transcript).toContain('cannot be continued');
    });

    it.concurrent('that the model refuses fails with no turn taken', async () => {
      const here = await agent.bench([]);
      const { conversation } = await here.run();
      const there = await agent.bench([{ fail: 400 }], { after: here });
      const { problem, usage } = await there.run({ conversation });

      expect([problem?.code, usage.turns]).toEqual(['agent_failed', 0]);
    });
  });

  describe('usage', () => {
    const overBudget = { code: 'budget_reached', message: 'Enough.' } as const;
    const cost = agent.name === 'codex' ? {} : { costUsd: expect.any(Number) };

    it.concurrent('stops the agent at the reply that shows too much of it', async () => {
      const here = await agent.bench([{ shell: 'true' }]);
      const earlier = await here.run();
      // OpenCode counts a reply once its tool has ended, by when it may be asking for the next.
      const rest: Turn[] = isAcp
        ? [{ shell: 'true' }, { hang: true }]
        : [{ shell: 'sleep 90' }, note];
      const bench = await agent.bench([{ shell: 'echo 1 > one' }, ...rest], { after: here });
      const result = await bench.run({
        conversation: earlier.conversation,
        onUsage: async ({ inputTokens = 0 }) => (inputTokens >= 2000 ? overBudget : undefined),
      });

      expect(result.problem).toEqual(overBudget);
      // Codex's turns are its tool calls, and the second reply can be read before its call begins.
      const turns = agent.name === 'codex' && result.usage.turns === 1 ? 1 : 2;
      expect(result.usage).toEqual({ ...usageOf(2), ...cost, turns });
      expect(bench.read('one')).toBe('1\n');
      expect(bench.model.requests.length).toBeLessThanOrEqual(isAcp ? 3 : 2);
      expect(textOf(result.conversation)).toContain('echo 1');
    });

    it.concurrent('is handed back by an agent that is aborted', async () => {
      const cancellation = new AbortController();
      const bench = await agent.bench([{ shell: 'true' }, { hang: true }]);
      let usage;
      const running = bench.run({
        signal: cancellation.signal,
        onUsage: async (latest) => void (usage = latest),
      });
      await until('the model is asked again', () => bench.model.requests.length === 2);
      cancellation.abort();
      await running;

      expect(usage).toEqual({ ...usageOf(1), ...cost });
    });
  });

  describe('a failure', () => {
    it.concurrent.each<[Turn, string, RegExp]>([
      [{ fail: 401 }, 'agent_unauthorized', /_API_KEY/],
      [{ fail: 429, message: 'Rate limit reached.' }, 'agent_usage_limit', /Wait/],
      [{ fail: 500 }, 'agent_unavailable', /status/],
      [{ disconnect: true }, 'agent_unavailable', /network/],
      [{ fail: 404 }, 'agent_failed', /`model`/],
    ])('of the model, %j, is %s', async (turn, code, fix) => {
      const { problem } = await (await agent.bench([turn])).run();
      expect(problem).toMatchObject({ code, fix: expect.stringMatching(fix) });
    });

    it.concurrent('of the sidecar is reported', async () => {
      const sidecarPath = join(temporaryDirectory(), 'sidecar.js');
      writeFileSync(sidecarPath, 'process.exit(1)');
      const { problem } = await (await agent.bench([{ hang: true }])).run({ sidecarPath });

      expect(problem?.code).toBe('agent_failed');
      expect(problem?.message).toContain("could not start Syrus's MCP server");
    });

    it.concurrent('to say anything is not success, though the exit status is 0', async () => {
      const program = join(temporaryDirectory(), 'mute');
      writeFileSync(program, '#!/bin/sh\n', { mode: 0o755 });
      const { problem, usage } = await (await agent.bench([], { program })).run();

      expect(problem?.code).toBe('agent_failed');
      expect(problem?.message).toContain('status 0 before it had finished');
      expect(usage).toEqual({});
    });
  });

  describe('an agent is stopped', () => {
    it.concurrent('at its limit of turns', async () => {
      const bench = await agent.bench(Array(500).fill({ shell: 'echo turn >> turns.txt' }));
      const result = await bench.run({ limits: { maxTurns: 2 } });

      expect(result.problem?.code).toBe('agent_turn_limit');
      expect(result.usage.turns).toBe(2);
      expect(textOf(result.conversation)).toContain('turns.txt');
      expect(bench.read('turns.txt')).toMatch(/^turn\nturn\n/);
    });

    it.concurrent.each([
      ['timeoutMs', 'time limit of 2 s'],
      ['silenceMs', '2 s without output'],
    ])('at its %s', async (limit, words) => {
      const bench = await agent.bench([{ hang: true }]);
      const { problem } = await bench.run({ limits: { [limit]: 2000 } });

      expect(problem?.code).toBe('agent_timed_out');
      expect(problem?.message).toContain(words);
    });

    it.concurrent.each<[string, Turn]>([
      ['a reply', { hang: true }],
      ['a command', { shell: 'touch begun; sleep 90' }],
    ])('by an abort in the middle of %s, and can go on from there', async (_, turn) => {
      const cancellation = new AbortController();
      const bench = await agent.bench([{ shell: 'echo earlier' }, turn]);
      const running = bench.run({ signal: cancellation.signal });
      await until('it is in that turn', () =>
        'hang' in turn
          ? bench.model.requests.length === 2
          : existsSync(join(bench.workspace, 'begun')),
      );
      cancellation.abort();
      const { problem, conversation, sessionId } = await running;
      const there = await agent.bench([], { after: bench });
      const resumed = await there.run({ conversation });

      expect([problem?.code, resumed.problem]).toEqual(['worker_stopped', undefined]);
      expect(resumed.sessionId).toBe(sessionId);
      expect(JSON.stringify(there.lastRequest.body)).toContain('echo earlier');
    });
  });
}
