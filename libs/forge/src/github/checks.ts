import { z } from 'zod';
import type { Check } from '../ports';
import { checksForbidden } from './failures';
import type { RepositoryScope } from './repository-scope';

const text = z.string().nullish();
const run = { id: z.number(), name: text, status: text, conclusion: text, html_url: text };
const refShape = z.object({ object: z.object({ sha: z.string() }) });
const checkRunShape = z.object({ ...run, output: z.object({ title: text, summary: text }) });
const workflowRunShape = z.object({ ...run, workflow_id: z.number(), event: z.string() });
const statusShape = z.object({
  id: z.number(),
  context: z.string(),
  state: z.string(),
  description: text,
  target_url: text,
});
const checkRunsPage = z.object({ check_runs: z.array(checkRunShape) });
const workflowRunsPage = z.object({ workflow_runs: z.array(workflowRunShape) });
const statusesPage = z.object({ statuses: z.array(statusShape) });

/** Any other word, such as `action_required` or a new one, is no result yet. */
const states = new Map<unknown, Check['state']>([
  ['success', 'passed'],
  ['failure', 'failed'],
  ['error', 'failed'],
  ['timed_out', 'failed'],
  ['startup_failure', 'failed'],
  ['neutral', 'neutral'],
  ['skipped', 'neutral'],
  ['cancelled', 'cancelled'],
  ['stale', 'cancelled'],
]);

export async function readBranchHead(scope: RepositoryScope, branch: string): Promise<string> {
  const path = `${scope.path}/git/ref/${encodeURIComponent(`heads/${branch}`)}`;
  return (await scope.client.get(path, refShape)).object.sha;
}

export async function readChecks(scope: RepositoryScope, commitSha: string): Promise<Check[]> {
  const read = (source: typeof statuses, topic: string): Promise<Check[] | undefined> =>
    scope.client.ifPermitted(`${topic}:${scope.fullName}`, () => source(scope, commitSha));
  // GitHub offers fine-grained tokens no permission for check runs.
  const runs = (await read(checkRuns, 'checks')) ?? (await read(workflowRuns, 'actions'));
  const reported = runs && (await read(statuses, 'statuses'));
  if (!runs || !reported) throw checksForbidden(scope.fullName);
  return [...runs, ...reported].sort((left, right) => left.name.localeCompare(right.name, 'en'));
}

function checkOf(
  { name, status, conclusion, html_url }: z.infer<z.ZodObject<typeof run>>,
  summary = '',
): Check {
  const state = (status === 'completed' && states.get(conclusion)) || 'pending';
  return { name: name ?? 'unnamed', state, summary, url: html_url ?? undefined };
}

/** `latest` is by suite. Two workflows can have a job of one name, so no result hides another. */
async function checkRuns({ client, path }: RepositoryScope, sha: string): Promise<Check[]> {
  const runs = await client.listWithin(
    `${path}/commits/${sha}/check-runs`,
    checkRunsPage,
    (page) => page.check_runs,
    { filter: 'latest' },
  );
  const newestIds = new Map(runs.sort(byId).map(({ name, id }) => [name, id]));
  return runs
    .filter(({ id, name, conclusion }) => conclusion !== 'cancelled' || newestIds.get(name) === id)
    .map((each) =>
      checkOf(each, [each.output.title, each.output.summary].filter(Boolean).join('\n')),
    );
}

async function workflowRuns({ client, path }: RepositoryScope, sha: string): Promise<Check[]> {
  const runs = await client.listWithin(
    `${path}/actions/runs`,
    workflowRunsPage,
    (page) => page.workflow_runs,
    { head_sha: sha },
  );
  const newest = new Map(
    runs.sort(byId).map((each) => [`${each.workflow_id} ${each.event}`, each]),
  );
  return [...newest.values()].map((each) => checkOf(each));
}

/** The combined state is of no use: it is `pending` when there are no statuses. */
async function statuses({ client, path }: RepositoryScope, sha: string): Promise<Check[]> {
  const latest = await client.listWithin(
    `${path}/commits/${sha}/status`,
    statusesPage,
    (page) => page.statuses,
  );
  return latest.map(({ context, state, description, target_url }) => ({
    name: context,
    state: states.get(state) ?? 'pending',
    summary: description ?? '',
    url: target_url ?? undefined,
  }));
}

function byId(left: { id: number }, right: { id: number }): number {
  return left.id - right.id;
}
