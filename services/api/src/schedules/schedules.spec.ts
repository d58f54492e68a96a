import { refusal, startScene } from '../api.fixture';

const tidy = { name: 'tidy', cron: '0 9 * * MON', timeZone: 'Europe/Berlin', prompt: 'Tidy up' };

async function startSceneWithSchedule() {
  const scene = await startScene();
  await scene.call('POST', '/repositories', { name: 'maintainer/shop' });
  return { ...scene, added: await scene.call('POST', '/schedules', tidy) };
}

it('adds a schedule once, and pauses, runs and removes it', async () => {
  const { call, get, added } = await startSceneWithSchedule();
  expect(added).toMatchObject({
    status: 201,
    body: { ...tidy, owner: 'admin', overlap: 'skip', state: 'active', lastJob: null },
  });
  expect(await call('POST', '/schedules', { ...tidy, name: ' Tidy' })).toEqual(added);

  const paused = await call('POST', '/schedules/TIDY/pause');
  expect(paused.body).toMatchObject({ state: 'paused', nextAt: null });
  expect((await call('POST', '/schedules/tidy/run')).body).toMatchObject({
    state: 'paused',
    lastJob: { id: 'JOB-1', title: 'Tidy up', owner: 'admin' },
  });
  expect(await call('POST', '/schedules/tidy/run')).toMatchObject(refusal(409, 'JOB-1, is open'));
  expect((await call('POST', '/schedules/tidy/unpause')).body.state).toBe('active');

  expect((await call('DELETE', '/schedules/tidy')).status).toBe(204);
  expect(await get('/schedules')).toEqual([]);
  expect(await call('GET', '/schedules/tidy')).toMatchObject(refusal(404, 'no schedule tidy'));
  expect(await get('/jobs')).toMatchObject([{ id: 'JOB-1', state: 'open' }]);
});

it('changes only what is given, and lets a default title follow the prompt', async () => {
  const { call } = await startSceneWithSchedule();
  const set = async (change: object) => (await call('PATCH', '/schedules/tidy', change)).body;
  expect(await set({ prompt: 'Sweep\nand mop', cron: null })).toMatchObject({
    ...tidy,
    prompt: 'Sweep\nand mop',
    title: 'Sweep',
  });
  expect(await set({ title: 'Chores' })).toMatchObject({ prompt: 'Sweep\nand mop' });
  expect(await set({ prompt: 'Dust', overlap: 'pile' })).toMatchObject({
    title: 'Chores',
    overlap: 'pile',
  });
  expect(await set({ timeZone: 'asia/tokyo' })).toMatchObject({
    cron: tidy.cron,
    nextAt: expect.stringContaining('T00:00:00'),
  });
  expect(await set({ at: '2999-01-01 09:00' })).toMatchObject({
    cron: null,
    nextAt: '2999-01-01T00:00:00.000Z',
  });
  expect((await set({ timeZone: 'UTC' })).message).toContain('give its time (--at) again');
});

it('refuses bad input by its cause, and records nothing', async () => {
  const { call, ports } = await startSceneWithSchedule();
  const head = await ports.store.head();
  for (const [change, words] of [
    [{ cron: '0 25 * * *' }, 'Its hour cannot be "25"'],
    [{ timeZone: 'Mars/Olympus' }, '"Mars/Olympus" is not an IANA time zone'],
    [{ cron: undefined, at: '2020-01-01 09:00' }, 'has passed'],
    [{ cron: '@daily', at: '2999-01-01 09:00' }, 'Give either'],
    [{ overlap: 'queue' }, 'overlap must be one of'],
    [{ prompt: ' ' }, 'prompt must not be blank'],
  ] as const) {
    const added = await call('POST', '/schedules', { ...tidy, name: 'other', ...change });
    expect(added).toMatchObject(refusal(400, words));
    expect(await call('PATCH', '/schedules/tidy', change)).toMatchObject(refusal(400, words));
  }
  for (const [change, status, words] of [
    [{ name: '../main' }, 400, 'cannot name a schedule'],
    [{ prompt: 'Else' }, 409, 'Another schedule is named tidy'],
    [{ repository: 'maintainer/none' }, 404, 'maintainer/none'],
  ] as const) {
    expect(await call('POST', '/schedules', { ...tidy, ...change })).toMatchObject(
      refusal(status, words),
    );
  }
  expect(await ports.store.head()).toBe(head);
});
