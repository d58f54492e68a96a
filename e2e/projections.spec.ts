import { until } from '@syrus/testkit';
import { startScene } from './harness';

it('shows the read models, and rebuilds them to the same rows, also across kill -9', async () => {
  // In a cluster, the next projector waits for the lease of the killed one.
  const scene = await startScene({ env: { SYRUS_HEARTBEAT_SECONDS: '1' } });
  scene.labelIssue();
  await scene.settled();
  // The rows are counted twice, and the log grows until the poller has seen the pull request.
  await until('the poller has seen it', async () =>
    (await scene.stores.wholeLog()).some(({ type }) => type === 'job.head_marked'),
  );
  await scene.atRest();
  const status = async () => JSON.parse(await scene.syrus('projections', 'status', '--json'));
  const before = await until('nothing is left to project', async () => {
    const shown = await status();
    return shown.eventsBehind === 0 && shown;
  });
  expect(before).toMatchObject({ usable: true, rebuild: null });
  const job = await scene.settled();
  const rows = before.tables.reduce((sum, table) => sum + table.rows, 0);

  const printed = await scene.syrus('projections', 'rebuild');
  expect(printed).toMatch(/^(Rebuild 1: .*\n)+Rebuild 1 replayed \d+ events\./);
  expect(printed).toContain(`Compared ${rows} rows: 0 differed.`);
  expect(await scene.syrus('projections', 'status')).toMatch(
    /^Behind +0 events$[^]*^read_jobs +1$[^]*0 differed/m,
  );

  const headers = { authorization: `Bearer ${scene.adminToken}` };
  await fetch(`${scene.url}/api/v1/projections/rebuilds`, { method: 'POST', headers });
  await scene.server.stop('SIGKILL');
  await scene.up();
  await until('the rebuild is done', async () => (await status()).rebuild.state === 'done');
  expect((await status()).rebuild).toMatchObject({ number: 2, rowsDiffering: 0 });
  expect(await scene.settled()).toEqual(job);
});
