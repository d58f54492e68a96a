import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { giveFeedback, latestRun, repositories, setVariable } from '@syrus/domain';
import { closedAfterTest } from '@syrus/projections/testing';
import { auditLines } from '../commands/job/audits';
import { itLong } from '@syrus/testkit';
import { startScene } from './rebasing.fixture';

const token = 'token-of-the-registry';
const advisoryIds: Record<string, string> = {
  old: 'GHSA-aaaa-aaaa-aaaa',
  new: 'GHSA-bbbb-bbbb-bbbb',
};

/** A private registry, in which the packages `old` and `new` have an advisory each. */
async function startRegistry() {
  const state = { isUp: true };
  const server = createServer((request, response) => {
    if (!state.isUp) return void request.destroy();
    if (request.headers.authorization !== `Bearer ${token}`)
      return void response.writeHead(401).end();
    if (!request.url?.endsWith('/advisories/bulk')) return void response.writeHead(404).end();
    void buffer(request).then((body) => {
      const names = Object.keys(JSON.parse(gunzipSync(body).toString()) as object);
      const advisories = names
        .filter((name) => name in advisoryIds)
        .map((name, id) => {
          const url = `https://advisories.invalid/${advisoryIds[name]}`;
          const advisory = { id, url, title: 'Leaks', severity: 'high', vulnerable_versions: '<2' };
          return [name, [advisory]];
        });
      response.end(JSON.stringify(Object.fromEntries(advisories)));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  closedAfterTest({ close: () => server[Symbol.asyncDispose]() });
  return { state, host: `127.0.0.1:${(server.address() as AddressInfo).port}` };
}

function lockfile(...names: string[]): string {
  const packages = names.map((name) => [`node_modules/${name}`, { version: '1.0.0', dev: true }]);
  return JSON.stringify({ lockfileVersion: 3, packages: Object.fromEntries(packages) as object });
}

const locking = (...names: string[]) => `echo '${lockfile(...names)}' > web/package-lock.json`;

/** Does a Job whose agent runs the line, on a base that has the advisory of `old`. */
async function work(line: string, { isUp = true } = {}) {
  const registry = await startRegistry();
  registry.state.isUp = isUp;
  const files = {
    '.syrus.yml': 'prepare: []',
    '.npmrc': `//${registry.host}/:_authToken=\${NPM_TOKEN}`,
    'web/package-lock.json': lockfile('old'),
  };
  const scene = await startScene({ files });
  const { secrets, blobs, readModels } = scene.instance.ports;
  const variables = { npm_config_registry: `http://${registry.host}`, NPM_TOKEN: token };
  for (const [name, value] of Object.entries(variables)) {
    const variable = { name, secretId: await secrets.put(value), forAgents: false };
    await scene.instance.send(repositories, 'app', () => setVariable(variable));
  }
  scene.setAgent(`[ $SYRUS_STEP = implement ] || exit 0\n${line}`);
  await scene.start();
  await scene.openJob('job');
  await scene.rest();
  expect((await scene.job('job')).pullRequest?.state).toBe('open');

  async function lastAudit() {
    const workflow = (await readModels.workflows.ofJob('job')).at(-1)!;
    expect(workflow.state).toBe('succeeded');
    const step = workflow.steps.find(({ kind }) => kind === 'dependency_audit');
    return step && { ...latestRun(step).report, patches: workflow.patches };
  }
  async function afterFeedback(body: string) {
    scene.setAgent(`[ $SYRUS_STEP = respond ] || exit 0\n${body}`);
    const textBlob = await blobs.put(JSON.stringify({ body, inline: [] }));
    await scene.tell('job', (job) =>
      giveFeedback(job, { author: 'admin', textBlob, bytes: 1 }, 10),
    );
    await scene.rest();
    return lastAudit();
  }
  return { registry, first: await lastAudit(), afterFeedback };
}

it('reports only the advisory that a change brings in, whatever its own settings say', async () => {
  const silencing = `printf 'offline=true\\nomit=dev\\n' > web/.npmrc`;
  const { first } = await work(`${locking('old', 'new')}; ${silencing}`);
  expect(first?.audits?.flatMap(auditLines)).toEqual([
    'web/package-lock.json (npm audit): 1 introduced',
    '- new, GHSA-bbbb-bbbb-bbbb (high): Leaks',
  ]);
  expect(first?.warnings).toEqual([
    'The change introduces known vulnerabilities in web/package-lock.json.',
  ]);
});

itLong(
  'says "not audited" while offline, and audits again until the lockfile has been seen',
  async () => {
    const { registry, first, afterFeedback } = await work(locking('old', 'safe'), { isUp: false });
    expect(first?.audits).toMatchObject([{ result: 'not_audited', introducedCount: 0 }]);
    expect(first?.audits?.[0]?.reason).toMatch(/socket hang up|ECONNRESET/);

    registry.state.isUp = true;
    expect(await afterFeedback('touch a')).toMatchObject({
      audits: [{ result: 'nothing_introduced' }],
      patches: [{ reason: 'The branch has lockfile changes that no audit has seen.' }],
    });
    expect(await afterFeedback('touch b')).toBeUndefined();
    expect(await afterFeedback(locking('new'))).toMatchObject({
      audits: [{ result: 'introduced' }],
    });
  },
);
