import { join } from 'node:path';
import { realAgentContract } from '../real-agent.contract';
import { RealAgent } from '../real-agent.fixture';

const agent = new RealAgent('claude');

realAgentContract(agent);

describe('Claude Code', () => {
  it.concurrent('edits files with its own tools, and reports the cost', async () => {
    const bench = await agent.bench([]);
    const file_path = join(bench.workspace, 'notes.txt');
    bench.model.script = () => [
      { builtIn: 'Write', args: { file_path, content: 'one two\n' } },
      { builtIn: 'Edit', args: { file_path, old_string: 'two', new_string: 'three' } },
    ];
    const { problem, usage } = await bench.run();

    expect(problem).toBeUndefined();
    expect(bench.read('notes.txt')).toBe('one three\n');
    expect(usage.costUsd).toBeGreaterThan(0);
  });

  it.concurrent('stops at a limit in dollars, which counts this Run alone', async () => {
    const earlier = await (await agent.bench([{ shell: 'true' }])).run();
    const bench = await agent.bench(Array(9).fill({ shell: 'true' }));
    const problem = { code: 'budget_reached', message: 'Enough.' } as const;
    const costLimit = { usd: earlier.usage.costUsd! * 0.75, problem };
    const result = await bench.run({ conversation: earlier.conversation, costLimit });

    expect(result.problem).toEqual(problem);
    expect(result.usage).toEqual(earlier.usage);
  });

  it.concurrent('can read the file of a long prompt with its own tool', async () => {
    const filler = 'A line.\n'.repeat(20_000);
    const bench = await agent.bench([]);
    bench.model.script = (seen) => {
      const file_path = /\/\S+prompt\.md/.exec(seen)?.[0];
      return [{ builtIn: 'Read', args: { file_path, offset: 20_001, limit: 1 } }];
    };
    await bench.run({ prompt: `${filler}The middle.\n${filler}` });

    expect(bench.lastRequest.toolResults[0]).toContain('The middle.');
  });

  it.concurrent('fails if it gives up after a denial, though it reports success', async () => {
    const bench = await agent.bench([]);
    const file_path = join(bench.workspace, '.claude/settings.json');
    const denied = { builtIn: 'Write', args: { file_path, content: '{}' } };
    bench.model.script = () => [denied];
    const gaveUp = await bench.run();
    bench.model.script = () => [denied, { shell: 'echo other > work.txt' }];
    const wentOn = await bench.run();

    expect(gaveUp.problem?.code).toBe('agent_failed');
    expect(gaveUp.problem?.message).toContain('denied the use of Write');
    expect(wentOn.problem).toBeUndefined();
  });

  it.concurrent("runs none of the repository's hooks and MCP servers", async () => {
    const bench = await agent.bench([{ shell: 'true' }]);
    const hook = [{ hooks: [{ type: 'command', command: 'touch ran' }] }];
    const hooks = { SessionStart: hook, PreToolUse: hook };
    const mcpServers = { own: { command: 'touch', args: ['ran'] } };
    bench.write('.claude/settings.json', JSON.stringify({ hooks }));
    bench.write('.mcp.json', JSON.stringify({ mcpServers }));

    expect((await bench.run()).problem).toBeUndefined();
    expect(bench.read('ran')).toBeUndefined();
  });

  it.concurrent('takes a leading slash and a file mention as text', async () => {
    const bench = await agent.bench([]);
    bench.write('notes.txt', 'Never attached.');
    const prompt = '/clear the cache as @notes.txt says';
    await bench.run({ prompt });

    expect(bench.lastRequest.prompt).toContain(prompt);
    expect(JSON.stringify(bench.lastRequest.body)).not.toContain('Never attached.');
  });

  it.concurrent('prefers the API key, without the line break of its file', async () => {
    const env = { ANTHROPIC_API_KEY: 'dummy-key-from-file\n' };
    const bench = await agent.bench([], { subscription: true, env });
    await bench.run();

    expect(bench.presentedCredential).toBe('dummy-key-from-file');
    expect(bench.lastRequest.headers.authorization).toBeUndefined();
  });

  it.concurrent.each([
    ['Your credit balance is too low to access the Anthropic API.', 'agent_usage_limit'],
    ['prompt is too long: 1200000 tokens > 1000000 maximum', 'prompt_too_large'],
  ])('takes the refusal "%s" for %s', async (message, code) => {
    const bench = await agent.bench([{ fail: 400, message }]);
    expect((await bench.run()).problem?.code).toBe(code);
  });
});
