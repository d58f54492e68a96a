import { existsSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { itLong, type ScriptedModel, startScriptedModel, until } from '@syrus/testkit';
import { repositoryName, setScene, startScene, type Ended } from './harness';

function expectOneMessage({ code, stdout, stderr }: Ended, message: RegExp): void {
  expect({ code, stdout }).toEqual({ code: 1, stdout: '' });
  expect(stderr).toMatch(/^syrus: [^\n]+\n$/);
  expect(stderr).toMatch(message);
}

/** The scripted model doubles as a proxy that refuses every host. */
let proxy: ScriptedModel;
beforeAll(async () => void (proxy = await startScriptedModel(() => [])));
afterAll(() => proxy.close());

describe('syrus up', () => {
  itLong('reaches GitHub through HTTPS_PROXY', async () => {
    const env = { GITHUB_API_URL: 'https://github.invalid', HTTPS_PROXY: proxy.url };
    const scene = await setScene({ env });

    expectOneMessage(await scene.run(['up', '--repo', repositoryName]), /could not be reached/);
    expect(proxy.refusedHosts).toContain('github.invalid:443');
  });

  it('starts with no token and no agent, and says what to do next', async () => {
    const env = { GITHUB_TOKEN: undefined, SYRUS_AGENT_COMMAND: undefined };
    const scene = await startScene({ env });

    expect(scene.server.stdout).toMatch(/1\. Set GITHUB_TOKEN.*acme\/widgets[^]*2\. .*claude/i);
    expect((await fetch(`${scene.url}/readyz`)).status).toBe(200);
    expect(scene.forge.requests).toEqual([]);
    for (const name of ['admin-token', 'secret-key', 'events.db']) {
      expect(statSync(join(scene.dataDirectory, name)).mode & 0o777).toBe(0o600);
    }
  });

  itLong('refuses each mistake with one message, and loses nothing', async () => {
    const scene = await startScene();
    scene.labelIssue();
    const job = await scene.settled();
    const up = (env: object, repository = repositoryName) =>
      scene.run(['up', '--repo', repository], { env: { ...env } });

    expectOneMessage(await up({}), /in use.*SYRUS_DATA_DIR/);
    const port = new URL(scene.url).port;
    const elsewhere = join(scene.folder, 'other');
    expectOneMessage(
      await up({ SYRUS_PORT: port, SYRUS_DATA_DIR: elsewhere }),
      /in use.*SYRUS_PORT/,
    );
    expect(await scene.syrus('job', 'list')).toContain('JOB-1');

    await scene.server.stop();
    expectOneMessage(await up({ GITHUB_TOKEN: 'not-the-token' }), /token.*GITHUB_TOKEN/);
    expectOneMessage(await up({}, 'acme/nothing'), /acme\/nothing.*token/);
    expectOneMessage(await up({}, 'widgets'), /OWNER\/NAME/);
    expectOneMessage(await up({ SYRUS_SECRET_KEY: 'a'.repeat(64) }), /SYRUS_SECRET_KEY/);
    expectOneMessage(await up({ SYRUS_POLL_SECONDS: 'soon' }), /SYRUS_POLL_SECONDS.*number/);
    expectOneMessage(await up({ SYRUS_AGENT: 'clod' }), /SYRUS_AGENT.*claude, codex/);
    expectOneMessage(await up({ PATH: scene.folder }), /Install git/);

    delete scene.env.GITHUB_TOKEN;
    await scene.up([]);
    expect(await scene.settled()).toEqual(job);
    scene.labelIssue();
    expect((await scene.settled('JOB-2')).phase).toBe('implemented');
  });

  itLong('starts while GitHub is down, once the repository is known', async () => {
    const scene = await startScene();
    await scene.server.stop();
    const outage = scene.forge.faults.status({}, 503);
    await scene.up();
    outage.clear();
    scene.labelIssue();

    expect((await scene.settled()).phase).toBe('implemented');
  });

  itLong(
    'holds work while the agent program is missing, and does it once there is one',
    async () => {
      const env = { SYRUS_AGENT: 'claude', ANTHROPIC_API_KEY: 'dummy-anthropic-key' };
      const scene = await startScene({ env });
      expect(scene.server.stdout).toMatch(/1\. .*no-claude.*SYRUS_CLAUDE_PATH/);
      scene.labelIssue();
      const { problem } = await scene.jobWhen('waits', ({ nextAttemptAt }) => nextAttemptAt);
      expect(problem).toMatchObject({
        code: 'agent_missing',
        fix: expect.stringContaining('PATH'),
      });

      await scene.server.stop();
      scene.env.SYRUS_AGENT = 'command';
      await scene.up();
      expect(await scene.settled()).toMatchObject({ phase: 'implemented', workflows: [{}] });
    },
  );
});

itLong('rebuilds deleted read models and working state, and repeats nothing', async () => {
  const scene = await startScene();
  scene.labelIssue();
  const before = await scene.settled();
  await scene.server.stop();
  for (const name of ['read-models.db', 'working.db']) rmSync(join(scene.dataDirectory, name));
  const requestCount = scene.forge.requests.length;
  await scene.up();
  await scene.polls();

  expect(await scene.settled()).toEqual(before);
  const methods = scene.forge.requests.slice(requestCount).map(({ method }) => method);
  expect(new Set(methods)).toEqual(new Set(['GET']));
});

describe('syrus doctor', () => {
  const statuses = ({ stdout }: Ended) =>
    Object.fromEntries(JSON.parse(stdout).map(({ name, status }: any) => [name, status]));

  it('passes a working set-up, and notices a revoked token', async () => {
    const scene = await startScene();
    const healthy = await scene.run(['doctor', '--json']);
    expect(healthy.code).toBe(0);
    expect(statuses(healthy)).toMatchObject({
      git: 'ok',
      stores: 'ok',
      agent: 'ok',
      server: 'ok',
      GITHUB_TOKEN: 'ok',
      'acme/widgets push': 'ok',
    });

    scene.forge.revokeToken(scene.token);
    const revoked = await scene.run(['doctor', '--json']);
    expect(revoked.code).toBe(1);
    expect(statuses(revoked)).toMatchObject({
      GITHUB_TOKEN: 'failed',
      'acme/widgets token': 'failed',
    });
  });

  itLong('works before the first start, creates nothing, and names a damaged store', async () => {
    const scene = await setScene({ env: { SYRUS_AGENT_COMMAND: undefined, SYRUS_SANDBOX: 'off' } });
    expect(statuses(await scene.run(['doctor', '--json']))).toMatchObject({
      stores: 'ok',
      agent: 'failed',
      sandbox: 'warning',
      server: 'warning',
    });
    expect(existsSync(scene.dataDirectory)).toBe(false);

    await scene.up();
    await scene.server.stop();
    writeFileSync(join(scene.dataDirectory, 'events.db'), 'not a database'.repeat(100));
    expect((await scene.run(['doctor'])).stdout).toMatch(/failed +stores: .*events\.db.*backup/);
  });
});

describe('syrus demo', () => {
  it("tells its story without the operator's token or data, and cleans up when stopped", async () => {
    const scene = await setScene();
    const demo = scene.start(['demo'], { env: { TMPDIR: scene.env.HOME, http_proxy: proxy.url } });
    await until('the story is told', () => demo.hasEnded || demo.stdout.includes('Ctrl-C'));

    expect(demo.stdout).toMatch(/practice forge, not GitHub[^]*script, not a model/);
    expect(demo.stdout).toMatch(/FAILED: Crème[^]*ok: Crème[^]*pull request is open/);
    expect(demo.stdout).toMatch(/same pull request[^]*is merged[^]*Epic has landed.*permalink\.js/);
    const page = await fetch(/pull request is open.*\n(\S+)/.exec(demo.stdout)![1]!);
    expect(await page.text()).toContain('Keep accented letters in slugs');
    expect((await demo.stop('SIGINT')).code).toBe(0);
    expect(scene.forge.requests).toEqual([]);
    expect(existsSync(scene.dataDirectory)).toBe(false);
    expect(readdirSync(scene.env.HOME!)).toEqual([]);
  });

  it('does not wait for its server to come back when it is stopped during a Step', async () => {
    const scene = await setScene();
    const demo = scene.start(['demo'], { env: { TMPDIR: scene.env.HOME } });
    await until('a Step runs', () => demo.stdout.includes('== prepare'));
    expect(await demo.stop('SIGINT')).toMatchObject({
      code: 1,
      stdout: expect.not.stringContaining('Trying again'),
      stderr: expect.stringContaining('stopped before its end'),
    });
    expect(readdirSync(scene.env.HOME!)).toEqual([]);
  });
});
