import {
  accountId,
  addSchedule,
  admitUnit,
  closeJob,
  createAdmin,
  createWorkflow,
  defaultRetryPolicy,
  findings,
  grant,
  intents,
  jobs,
  notePush,
  observeIssue,
  observePullRequest,
  pools,
  pauseSchedule,
  providerAccounts,
  recheckAccount,
  recordIntent,
  removeRepository,
  reopenJob,
  repositories,
  schedules,
  setDependencies,
  setForgeCredential,
  settleUnit,
  startRepair,
  templates,
  users,
  wakeUnit,
  workflows,
} from '@syrus/domain';
import {
  checkpoint,
  claimant,
  diagnosis,
  issue,
  newSchedule,
  order,
  sha,
} from '@syrus/domain/testing';
import type { Instance } from './instance.fixture';
import { tables } from './registry';

/** Touches every table, and clears fields as well as setting them. */
export async function withHistory(instance: Instance) {
  const { send, clock } = instance;
  await send(users, 'admin', (user) => createAdmin(user, 'admin'));
  await send(users, 'admin', (user) =>
    setForgeCredential(user, { apiUrl: 'forge', secretId: '1', login: 'Maintainer' }),
  );
  await instance.register({ repositoryId: 'former' });
  await send(repositories, 'former', removeRepository);
  await instance.register();
  await send(schedules, 'paused', (none) => addSchedule(none, newSchedule, clock.now()));
  await send(schedules, 'paused', pauseSchedule);

  for (const jobId of ['open', 'labelled', 'in-review', 'done'])
    await instance.openJob(jobId, { issue });
  for (const jobId of ['done', 'in-review'])
    await send(jobs, 'open', (job) => setDependencies(job, [{ jobId }]));
  await send(jobs, 'in-review', (job) =>
    observePullRequest(job, { number: 1, url: 'url', state: 'open' }),
  );
  for (const jobId of ['in-review', 'done'])
    await send(jobs, jobId, (job) => observeIssue(job, { ...issue.status, open: false }));
  for (const jobId of ['open', 'labelled'])
    await send(jobs, jobId, (job) => closeJob(job, 'cancelled'));
  for (const jobId of ['open', 'labelled'])
    await send(jobs, jobId, (job) => reopenJob(job, 'operator'));
  await send(jobs, 'labelled', (job) => notePush(job, sha('a')));
  await send(jobs, 'labelled', (job) => closeJob(job, 'cancelled'));

  for (const intentId of ['woken', 'deferred']) {
    await send(intents, intentId, (none) => recordIntent(none, intentId, order));
    const admitted = await send(intents, intentId, (intent) =>
      admitUnit(intent, intent.unit!.grantId),
    );
    const workflowId = admitted.state!.unit!.workflowId!;
    await send(workflows, workflowId, (none) =>
      createWorkflow(none, { workflowId, intentId, order, template: templates.initial }),
    );
    await instance.claim(workflowId);
    await instance.endRun(workflowId, undefined, { nextClaimant: claimant, checkpoint });
    const agent = { provider: 'claude', promptBlob: 'a'.repeat(64), costUsd: 0.1, inputTokens: 9 };
    const { state } = await instance.endRun(workflowId, 'agent_failed', { report: { agent } });
    await send(intents, intentId, (intent) =>
      settleUnit(intent, state!, { now: clock.now(), policy: defaultRetryPolicy }),
    );
    clock.advance(1000);
  }
  const key = { userId: 'admin', provider: 'claude', account: 'aaaaaaaa' };
  await send(providerAccounts, accountId(key), (none) => recheckAccount(none, key, 'admin'));
  await send(findings, diagnosis.findingId, (none) => startRepair(none, diagnosis));
  await send(intents, 'woken', wakeUnit);
  await send(intents, 'later', (none) => recordIntent(none, 'later', order));
  const wanted = { repositoryId: 'app', intentId: 'woken', grantId: '1', locks: [], slots: 2 };
  await send(pools, 'app', (pool) => grant(pool, wanted));
  return instance;
}

export async function projected(instance: Instance) {
  await instance.writer.apply(await instance.wholeLog());
  return instance;
}

export const rowsOf = ({ database }: Instance) =>
  database.reader.read((manager) =>
    Promise.all(tables.map((table) => manager.find<any>(table, { order: { id: 'ASC' } }))),
  );
