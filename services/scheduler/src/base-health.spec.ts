import {
  baseBranches,
  type CheckResult,
  configureRepository,
  intents,
  observeBase,
  overrideBase,
  recordIntent,
  repositories,
} from '@syrus/domain';
import { order, sha } from '@syrus/domain/testing';
import { startScene } from './scheduler.fixture';

async function startRedScene() {
  const scene = await startScene();
  const { ports, clock } = scene.instance;
  const observe = (state: CheckResult['state']) =>
    scene.send(baseBranches, 'app', (base = {}) =>
      observeBase(
        base,
        { branch: 'main', sha: sha('a'), checks: [{ name: 'test', state }] },
        clock.now(),
      ),
    );
  const unit = async (jobId: string) => (await ports.streams.load(intents, `land-${jobId}`)).unit;
  await scene.setSlots(10);
  await observe('failed');
  await scene.open('job');
  return {
    ...scene,
    observe,
    unit,
    async land(...jobIds: [string, ...string[]]) {
      const [id] = jobIds;
      const landing = {
        ...order,
        subject: { ...order.subject, id },
        jobIds,
        branch: id,
        lands: true,
      };
      await scene.send(intents, `land-${id}`, (none) => recordIntent(none, `land-${id}`, landing));
      return unit(id);
    },
  };
}
type Scene = Awaited<ReturnType<typeof startRedScene>>;

it.each<[string, (scene: Scene) => Promise<unknown>]>([
  ['it recovers', (scene) => scene.observe('passed')],
  [
    'an operator overrides it',
    async ({ send, instance }) => {
      const repository = await instance.ports.streams.load(repositories, 'app');
      await send(baseBranches, 'app', (base) =>
        overrideBase(base, repository, { by: 'admin', reason: 'Known' }),
      );
    },
  ],
  [
    'the setting is turned off',
    ({ send }) =>
      send(repositories, 'app', (known) =>
        configureRepository(known, { main_branch_health: false }),
      ),
  ],
])('holds only landing work on a red base, until %s', async (_, mend) => {
  const scene = await startRedScene();
  expect(await scene.phases('job')).toEqual(['running']);
  expect(await scene.land('job')).toMatchObject({
    state: 'blocked',
    hold: { reason: 'main_branch', message: 'main is red (test).' },
  });
  await mend(scene);
  expect(await scene.unit('job')).toMatchObject({ state: 'running' });
});

it('lets a repair land, but not with another Job', async () => {
  const scene = await startRedScene();
  for (const jobId of ['repair', 'leader'])
    await scene.instance.openJob(jobId, { repairsBaseSha: sha('a') });
  expect(await scene.land('repair')).toMatchObject({ state: 'running' });
  expect(await scene.land('leader', 'job')).toMatchObject({ state: 'blocked' });
});
