import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import SwaggerParser from '@apidevtools/swagger-parser';
import { Ajv2020 } from 'ajv/dist/2020';
import addFormats from 'ajv-formats';
import { type Scene, startScene, startSceneWithJob } from '../api.fixture';
import { startWork, withheld } from '../jobs/work.fixture';
import { breakBase } from '../repositories/health.fixture';
import { advertiseClaude } from '../providers/executor.fixture';

/** Fetched with no token, validated, and with its references resolved. */
async function documentOf({ api }: Scene): Promise<any> {
  const document: any = await (await fetch(`${api.url}/api/v1/openapi.json`)).json();
  return SwaggerParser.validate(document, { resolve: { external: false } });
}

function operationsOf(document): Map<string, any> {
  return new Map(
    Object.entries<any>(document.paths).flatMap(([path, methods]) =>
      Object.entries<any>(methods).map(
        ([method, operation]) =>
          [`${method.toUpperCase()} ${path.replace('/api/v1', '')}`, operation] as const,
      ),
    ),
  );
}

it('is valid, and has the routes of the manual, each with a summary and its parameters', async () => {
  const operations = operationsOf(await documentOf(await startScene()));
  const manual = readFileSync(join(__dirname, '../../../../docs/api.md'), 'utf8');
  expect([...operations.keys()].sort()).toEqual(manual.match(/(?<=^\| `)[A-Z]+ \/[^`]*/gm)!.sort());
  for (const [route, { summary, parameters }] of operations) {
    expect(summary).toBeTruthy();
    const inPath = parameters
      .filter((parameter) => parameter.in === 'path')
      .map(({ name }) => name);
    expect(inPath.sort()).toEqual((route.match(/(?<=\{)\w+/g) ?? []).sort());
  }
});

it('has no route that answers without a token', async () => {
  const scene = await startScene();
  for (const route of operationsOf(await documentOf(scene)).keys()) {
    const [method, path] = route.replace(/\{\w+\}/g, '1').split(' ');
    const { status } = await fetch(`${scene.api.url}/api/v1${path}`, { method });
    expect([route, status]).toEqual([route, 401]);
  }
});

it('describes what every route takes and returns', async () => {
  const scene = await startSceneWithJob();
  const hash = await scene.ports.blobs.put('+change\n');
  await breakBase(scene);
  const work = await startWork(scene);
  await work.pass({
    diffBlob: hash,
    headSha: 'a'.repeat(40),
    withheldComments: [withheld('1'), withheld('2')],
  });
  await work.fail('agent_turn_limit', {
    agent: { provider: 'claude', turns: 3, promptBlob: hash },
  });
  await advertiseClaude(scene);

  const document = await documentOf(scene);
  for (const schema of Object.values<any>(document.components.schemas))
    schema.additionalProperties = false;
  const operations = operationsOf(document);
  const ajv = addFormats(new Ajv2020());
  const faults = (schema, value) => (ajv.validate(schema, value) ? [] : ajv.errors);
  const names = {
    owner: 'maintainer',
    name: 'shop',
    variable: 'KEY',
    job: 'JOB-1',
    schedule: 'tidy',
    provider: 'claude',
    number: 1,
    hash,
  };
  const repository = '/repositories/{owner}/{name}';
  const tour: [string, object?][] = [
    ['POST /projections/rebuilds'],
    ['POST /providers/{provider}/recheck'],
    ['POST /providers/{provider}/override', { reason: 'Bought credit' }],
    ['POST /schedules', { name: 'tidy', cron: '@daily', prompt: 'Tidy up' }],
    ['PATCH /schedules/{schedule}', { overlap: 'pile' }],
    ['POST /schedules/{schedule}/run'],
    ['POST /schedules/{schedule}/pause'],
    ['POST /schedules/{schedule}/unpause'],
    ...[...operations.keys()]
      .filter((route) => route.startsWith('GET'))
      .map((route): [string] => [route]),
    ['POST /repositories', { name: 'maintainer/shop' }],
    ['POST /repositories/apply', { repositories: [{ name: 'maintainer/shop', settings: {} }] }],
    [`PUT ${repository}/health/override`, { reason: 'Known' }],
    [`DELETE ${repository}/health/override`],
    [`PATCH ${repository}`, { settings: { agent: 'codex' } }],
    [`PUT ${repository}/variables/{variable}`, { value: 'value' }],
    ['POST /jobs', { prompt: 'More' }],
    ['POST /jobs/{job}/accept', { commentIds: ['1'] }],
    ['POST /admin/parked/replay', {}],
    ['POST /retries', { jobs: ['JOB-1'], mode: 'workflow' }],
    ['POST /jobs/{job}/retry', { reason: 'Once more' }],
    ['POST /admin/repairs/job-state', { job: 'JOB-2' }],
    ['POST /admin/repairs/stale-work', { jobs: ['JOB-2'] }],
    ['POST /admin/repairs/terminal-units', {}],
    ['POST /jobs/{job}/run', { prompt: 'Again' }],
    ['PUT /jobs/{job}/priority', { priority: 'high' }],
    ...['/jobs/{job}', repository, ''].flatMap((scope): [string, object?][] => [
      [`POST ${scope}/pause`, { note: 'Release day' }],
      [`POST ${scope}/unpause`],
    ]),
    ['PATCH /jobs/{job}/dependencies', { add: ['JOB-2'] }],
    ['POST /jobs/{job}/cancel'],
    ['POST /jobs/{job}/reopen'],
    ['PUT /jobs/{job}/owner', { owner: 'admin' }],
    ['DELETE /schedules/{schedule}'],
    [`DELETE ${repository}/variables/{variable}`],
    [`DELETE ${repository}`],
  ];
  expect(tour.map(([route]) => route).sort()).toEqual([...operations.keys()].sort());

  for (const [route, body] of tour) {
    const { requestBody, responses } = operations.get(route);
    if (body) expect(faults(requestBody.content['application/json'].schema, body)).toEqual([]);
    const [method, path] = route.replace(/\{(\w+)\}/g, (_, name) => names[name]).split(' ');
    const response = await scene.send(path, { method, body: JSON.stringify(body) });
    expect([route, Object.keys(responses)]).toEqual([route, [String(response.status), 'default']]);

    const { content = {} } = responses[response.status];
    const mediaType = response.headers.get('content-type')?.split(';')[0];
    expect([route, Object.keys(content)[0]]).toEqual([route, mediaType]);
    const text = await response.text();
    const schema = mediaType && content[mediaType].schema;
    if (!schema) continue;
    for (const json of mediaType === 'text/event-stream'
      ? text.match(/(?<=^data: ).*/gm)!
      : [text]) {
      expect([route, faults(schema, JSON.parse(json))]).toEqual([route, []]);
    }
  }

  const { prNumber, ...incomplete } = await scene.get('/jobs/1');
  expect(prNumber).toBeNull();
  expect(faults(document.components.schemas.JobView, incomplete)).toMatchObject([
    { params: { missingProperty: 'prNumber' } },
  ]);
});
