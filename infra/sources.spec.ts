import { agentVersions, filesIn, matchesIn, sourceIn } from '@syrus/testkit';
import { parse } from 'yaml';
import { read } from './tools.fixture';

const manifests = [
  'docker-compose.yml',
  'infra/compose.sandbox.yml',
  'infra/Dockerfile',
  ...filesIn('infra/kubernetes'),
];
/** As an argument or a property, which leaves out mentions in messages and comments. */
const readVariable = /(?<=\(\s*'|[eE]nv\.|environment\.)SYRUS_[A-Z_]+/g;

it('sets only SYRUS_ variables that the source reads', () => {
  const set = matchesIn(manifests, /\bSYRUS_[A-Z_]+/g);
  const known = matchesIn(sourceIn('libs/service-kit/src', 'libs/agents/src'), readVariable);
  expect(set).toContain('SYRUS_DRAIN_SECONDS');
  expect(set.filter((name) => !known.includes(name))).toEqual([]);
});

it('lets .env set every setting in Compose, but for paths', () => {
  const settings = matchesIn(sourceIn('libs/service-kit/src/settings'), readVariable);
  const passed = matchesIn(['docker-compose.yml'], /\bSYRUS_[A-Z_]+(?=:)/g);
  expect(settings).toContain('SYRUS_POLL_SECONDS');
  expect(settings.filter((name) => !passed.includes(name) && !/_(DIR|FILE)$/.test(name))).toEqual(
    [],
  );
});

it('builds the executor with the agent versions that the tests run', () => {
  expect(matchesIn(['infra/Dockerfile'], /(?<=^ARG )(CLAUDE|CODEX)_VERSION=.*/gm)).toEqual([
    `CLAUDE_VERSION=${agentVersions.claude}`,
    `CODEX_VERSION=${agentVersions.codex}`,
  ]);
});

it('gives the build every workspace', () => {
  const allowed = matchesIn(['.dockerignore'], /(?<=^!).*/gm);
  const folders = JSON.parse(read('package.json')).workspaces.map((glob) => glob.split('/')[0]);
  expect(allowed).toEqual(expect.arrayContaining(folders));
});

it('leaves an executor time to drain in Compose', () => {
  const { stop_grace_period, environment } = parse(read('docker-compose.yml')).services.executor;
  expect(parseInt(stop_grace_period)).toBeGreaterThan(Number(environment.SYRUS_DRAIN_SECONDS) + 25);
});

it.each(['docker-compose.yml', 'infra/kubernetes/eventstore.yaml'])(
  'leaves EventStoreDB no default password or insecure mode in %s',
  (path) => {
    expect(read(path)).toMatch(/DEFAULT_ADMIN_PASSWORD[^]*DEFAULT_OPS_PASSWORD/);
    expect(read(path)).not.toMatch(/EVENTSTORE_INSECURE|--insecure|changeit/);
  },
);
