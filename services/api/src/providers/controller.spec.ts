import { accountId, providerAccounts, recordEvidence } from '@syrus/domain';
import { outlookOf } from '@syrus/projections';
import { refusal, startScene } from '../api.fixture';
import { advertiseClaude } from './executor.fixture';

const key = { userId: 'admin', provider: 'claude', account: 'aaaaaaaa' };
const resetsAt = '2999-01-01T00:00:00.000Z';

async function withLowQuota() {
  const scene = await startScene();
  const { ports } = scene;
  const report = async () => {
    const quota = [{ remainingPercent: 60 }, { remainingPercent: 4, resetsAt }];
    const evidence = { key, runId: 'run', jobId: 'job', startedAt: new Date(), quota };
    const cause = { actor: 'run:run', correlationId: 'job' } as const;
    await ports.streams.execute(providerAccounts, accountId(key), cause, (known) =>
      recordEvidence(known, evidence, outlookOf(ports)),
    );
    await ports.readModels.catchUp();
  };
  await advertiseClaude(scene);
  await report();
  return { ...scene, report };
}

it('lists an account that no Run has used as unknown, before those of the past', async () => {
  const scene = await withLowQuota();
  await advertiseClaude(scene, 'bbbbbbbb');

  expect(await scene.get('/providers')).toMatchObject([
    { account: 'bbbbbbbb', inUse: true, state: 'unknown', remainingPercent: null, hold: null },
    { ...key, inUse: false, state: 'quota_held', remainingPercent: 4, hold: { until: resetsAt } },
  ]);
  expect(await scene.get('/providers/Claude')).toMatchObject([{ account: 'bbbbbbbb' }]);
  expect(await scene.get('/providers/claude:AAAAAAAA')).toMatchObject([key]);
});

it('keeps an override and its reason through further low figures, until a recheck', async () => {
  const { call, get, report } = await withLowQuota();
  await call('POST', '/providers/claude/override', { reason: ' Bought\r\ncredit ' });
  await report();
  const override = { by: 'admin', reason: 'Bought credit', until: resetsAt };
  expect(await get('/providers')).toMatchObject([{ state: 'quota_low', hold: null, override }]);

  const { body } = await call('POST', '/providers/claude/recheck');
  expect(body).toMatchObject([{ state: 'unknown', remainingPercent: null }]);
  await report();
  expect(await get('/providers')).toMatchObject([{ state: 'quota_held' }]);
});

it('refuses a missing reason or an unknown account, and changes nothing', async () => {
  const { call, ports } = await withLowQuota();
  const head = await ports.store.head();

  for (const body of [{}, { reason: ' \n' }, { reason: 7 }, { reason: 'x'.repeat(501) }]) {
    expect(await call('POST', '/providers/claude/override', body)).toEqual(refusal(400, 'say why'));
  }
  expect(await call('POST', '/providers/codex/recheck')).toEqual(refusal(404, 'provider list'));
  expect(await ports.store.head()).toBe(head);
});
