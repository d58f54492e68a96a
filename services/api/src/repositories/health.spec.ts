import { refusal, startSceneWithJob } from '../api.fixture';
import { breakBase } from './health.fixture';

const shop = '/repositories/maintainer/shop';

it('overrides only a hold, and only with a reason', async () => {
  const scene = await startSceneWithJob();
  const override = (reason?: string) => scene.call('PUT', `${shop}/health/override`, { reason });
  expect(await scene.get(`${shop}/health`)).toMatchObject({ health: 'unknown', head: null });
  expect(await override('Early')).toMatchObject(refusal(409, 'nothing to override'));

  await breakBase(scene);
  for (const blank of [undefined, ' \n'])
    expect(await override(blank)).toMatchObject(refusal(400, 'reason'));
  expect(await scene.get(`${shop}/health`)).toMatchObject({ health: 'red', holdsLanding: true });
  const { body } = await override(`Leaked ${scene.token}`);
  expect(body).toMatchObject({
    holdsLanding: false,
    override: { by: 'admin', checkNames: ['test'] },
  });
  expect(body.override.reason).not.toContain(scene.token);
});

it('takes the setting as a boolean or as a word for one', async () => {
  const scene = await startSceneWithJob();
  const set = (value: unknown) =>
    scene.call('PATCH', shop, { settings: { main_branch_health: value } });
  await breakBase(scene);
  for (const [value, health] of [
    [false, 'off'],
    ['Yes', 'red'],
    ['FALSE', 'off'],
    [null, 'red'],
  ]) {
    await set(value);
    expect(await scene.get(`${shop}/health`)).toMatchObject({
      health,
      holdsLanding: health === 'red',
    });
  }
  expect(await set('maybe')).toMatchObject(
    refusal(400, 'main_branch_health must be true or false'),
  );
});
