import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { removeTemporaryDirectories, temporaryDirectory, until } from '@syrus/testkit';
import { build } from 'esbuild';
import { confined, Workbench } from '../workbench.fixture';

afterAll(removeTemporaryDirectories);

const benchFor = (line: string, env = {}) =>
  new Workbench('command', { SYRUS_AGENT_COMMAND: line, ...env });

it.each([confined, 'off'] as const)(
  'runs in the workspace with the sandbox %s',
  async (sandbox) => {
    const bench = benchFor('cat > prompt.txt; echo thinking >&2; echo "$SYRUS_STEP $SYRUS_MODEL"');
    const prompt = '`touch ran` $(touch ran) é\n'.repeat(75_000);
    const result = await bench.run({ sandbox, prompt, model: 'small; touch ran' });

    expect(result).toEqual({
      finalMessage: 'implement small; touch ran',
      usage: {},
      model: 'small; touch ran',
    });
    expect(bench.read('prompt.txt') === prompt).toBe(true);
    expect(bench.read('ran')).toBeUndefined();
    expect(bench.transcript).toContain('thinking\n');
  },
);

it('reaches the bridge from a script that lies in a hidden folder', async () => {
  const folder = temporaryDirectory();
  const contents = `require('@syrus/mcp-bridge/client')
    .callMcpTool(process.env.SYRUS_MCP_CONFIG, 'submit_note', { text: 'Hello.' })
    .then(console.log);`;
  const outfile = join(folder, 'my agent.js');
  const stdin = { contents, resolveDir: __dirname };
  await build({ stdin, outfile, bundle: true, platform: 'node' });
  symlinkSync(outfile, join(folder, 'a link.js'));
  const bench = benchFor(`node '${folder}/a link.js'`);

  expect((await bench.run({ hidden: [folder] })).finalMessage).toBe('Recorded note 1.');
  expect(bench.notes).toEqual(['Hello.']);
});

it('passes only the variables that SYRUS_AGENT_ENV names, as secrets', async () => {
  const bench = benchFor('env > environment.txt; echo "$VENDOR_KEY"; echo "$REGION" >&2; exit 1', {
    SYRUS_AGENT_ENV: 'VENDOR_KEY, REGION UNSET,',
    VENDOR_KEY: 'dummy-vendor-key',
    REGION: 'north-by-north',
    GITHUB_TOKEN: 'dummy-github-token',
  });
  const result = await bench.run();

  expect(bench.read('environment.txt')).toContain('VENDOR_KEY=dummy-vendor-key');
  expect(bench.read('environment.txt')).not.toMatch(/GITHUB_TOKEN|UNSET|SYRUS_MODEL/);
  expect(await bench.provider.secrets()).toEqual(['dummy-vendor-key', 'north-by-north']);
  expect(result.finalMessage).toBe('[redacted]');
  expect(result.problem?.message).toBe('The agent command exited with status 1. [redacted]');
});

it('needs no reader for its prompt, and keeps the end of long output', async () => {
  const bench = benchFor('yes é | head -n 200000; echo end; yes x | head -n 9000 >&2; exit 3');
  const { finalMessage, problem } = await bench.run({ prompt: 'x'.repeat(2_000_000) });

  expect(finalMessage).toMatch(/^[é\n]{40000,}end$/);
  expect(Buffer.byteLength(finalMessage)).toBeLessThanOrEqual(64 * 1024);
  expect(problem?.code).toBe('agent_failed');
  expect(problem?.message).toContain('status 3');
  expect(problem!.message.length).toBeLessThanOrEqual(2000);
});

it('refuses a prompt past 4 MB without running, and keeps the conversation', async () => {
  const bench = benchFor('touch ran');
  const result = await bench.run({ prompt: 'é'.repeat(2_100_000), conversation: 'earlier' });

  expect(result.problem).toMatchObject({ code: 'prompt_too_large', fix: expect.any(String) });
  expect(result.conversation).toBe('earlier');
  expect(bench.read('ran')).toBeUndefined();
});

it('reports a program that is absent or not executable as missing', async () => {
  const script = join(temporaryDirectory(), 'agent.sh');
  writeFileSync(script, '#!/bin/sh\n');
  for (const line of ['no-such-agent --go', script]) {
    const { problem } = await benchFor(line).run();
    expect(problem?.code).toBe('agent_missing');
    expect(problem?.message).toContain(line.split(' ')[0]);
  }
});

it.each([
  ['while :; do echo busy; sleep 0.05; done', { timeoutMs: 300 }, 'time limit of 0.3 s'],
  ['sleep 600', { silenceMs: 300 }, '0.3 s without output'],
])('stops `%s` at %j', async (line, limits, words) => {
  const { problem } = await benchFor(line).run({ limits });

  expect(problem?.code).toBe('agent_timed_out');
  expect(problem?.message).toContain(words);
});

it('says so when it is cancelled', async () => {
  const cancellation = new AbortController();
  const bench = benchFor('echo begun; sleep 600');
  const running = bench.run({ signal: cancellation.signal });
  await until('it has begun', () => bench.transcript);
  cancellation.abort(new Error('Cancelled.'));

  expect((await running).problem?.code).toBe('worker_stopped');
});
