import { subjects } from '@syrus/contracts';
import { users } from '@syrus/domain';
import { accessTo, storedUserToken } from '@syrus/service-kit';
import { refusal, type Scene, startScene } from '../api.fixture';
import { addRepository, ensureAdmin, storeForgeToken } from '../index';

const name = 'maintainer/shop';
const path = `/repositories/${name}`;

const add = ({ call }: Scene, request = {}) => call('POST', '/repositories', { name, ...request });
const stored = async ({ ports }: Scene) => (await ports.readModels.repositories.named(name))!;
const tokenInUse = async (scene: Scene) => (await accessTo(scene.ports, await stored(scene))).token;

describe("a user's token", () => {
  it('costs no request and no event when it is stored again', async () => {
    const { ports, github, token } = await startScene();
    const before = [github.requests.length, await ports.store.head()];
    await storeForgeToken(ports, await ensureAdmin(ports), token);
    expect([github.requests.length, await ports.store.head()]).toEqual(before);
  });

  it('is replaced, and then deleted, only by one that the forge accepts', async () => {
    const { ports, github, token } = await startScene();
    const { secretId } = (await ports.streams.load(users, 'admin')).forgeCredentials[github.apiUrl];
    await expect(storeForgeToken(ports, 'admin', 'mistyped')).rejects.toThrow('does not accept');
    expect(await storedUserToken(ports, 'admin', github.apiUrl)).toBe(token);

    const next = github.addAccount('maintainer').token;
    await storeForgeToken(ports, 'admin', next);
    expect(await storedUserToken(ports, 'admin', github.apiUrl)).toBe(next);
    expect(await ports.secrets.get(secretId)).toBeUndefined();
  });
});

describe('registering', () => {
  it('shows at once, asks for a poll, and adds no event when repeated', async () => {
    const scene = await startScene();
    const onPoll = jest.fn();
    scene.ports.broadcast.subscribe(subjects.pollNow, onPoll);
    await add(scene);
    expect(await scene.get('/repositories')).toMatchObject([
      { name, defaultBranch: 'main', settings: { trigger_label: 'syrus' } },
    ]);
    expect(onPoll).toHaveBeenCalled();

    const head = await scene.ports.store.head();
    await addRepository(scene.ports, 'admin', { name: 'Maintainer/Shop' });
    expect(await scene.ports.store.head()).toBe(head);
  });

  it('refuses, with the cause, what Syrus could not work on', async () => {
    const scene = await startScene({ hasToken: false });
    const { token, github, shop } = scene;
    shop.grant('stranger', 'read');
    expect(await add(scene)).toEqual(refusal(422, '--token-stdin'));
    expect(await add(scene, { token: 'mistyped' })).toEqual(
      refusal(422, 'does not accept the token'),
    );
    expect(await add(scene, { token, name: 'maintainer/none' })).toEqual(
      refusal(422, 'no repository maintainer/none'),
    );
    expect(await add(scene, { token: github.addAccount('stranger').token })).toEqual(
      refusal(422, 'cannot push'),
    );
    shop.archive();
    expect(await add(scene, { token })).toEqual(refusal(422, 'archived'));
    await expect(addRepository(scene.ports, 'admin', { name: 'shop' })).rejects.toThrow(
      'OWNER/NAME',
    );
    expect(await scene.get('/repositories')).toEqual([]);
  });

  it("keeps a repository's own token until it is replaced or has expired", async () => {
    const scene = await startScene();
    const [first, second] = [1, 2].map(() => scene.github.addAccount('maintainer').token);
    await add(scene, { token: first });
    const { tokenSecretId } = await stored(scene);
    await add(scene);
    await add(scene, { token: first });
    expect([(await stored(scene)).tokenSecretId, await tokenInUse(scene)]).toEqual([
      tokenSecretId,
      first,
    ]);

    await add(scene, { token: second });
    expect(await tokenInUse(scene)).toBe(second);
    expect(await scene.ports.secrets.get(tokenSecretId!)).toBeUndefined();

    scene.github.revokeToken(second);
    await add(scene);
    expect(await tokenInUse(scene)).toBe(scene.token);
  });

  it("does not put the user's token in the place of an App that is uninstalled", async () => {
    const scene = await startScene();
    const app = scene.github.addApp('helper');
    app.install(name);
    await add(scene, { app: { id: app.id, privateKey: app.privateKey } });
    const before = await tokenInUse(scene);
    app.uninstall();
    expect(await add(scene)).toEqual(refusal(422, 'helper is not installed'));
    expect(await tokenInUse(scene)).toBe(before);

    await add(scene, { token: scene.token });
    expect(await tokenInUse(scene)).toBe(scene.token);
  });

  it('follows a rename, and refuses a second repository under a name in use', async () => {
    const scene = await startScene();
    await add(scene);
    scene.shop.rename('maintainer/store');
    scene.github.createRepository(name);
    expect(await add(scene)).toEqual(refusal(409, 'syrus repo remove'));
    await add(scene, { name: 'maintainer/store' });
    expect(await scene.get('/repositories')).toMatchObject([{ name: 'maintainer/store' }]);
  });
});

it('changes settings all together or not at all', async () => {
  const scene = await startScene();
  await add(scene);
  const set = (settings) => scene.call('PATCH', path, { settings });
  await set({ agent: 'codex', max_concurrent_workflows: '4', trigger_label: 'robot' });

  expect(await set({ model: 'other', agent: 'codecs' })).toEqual(refusal(400, 'claude, codex'));
  expect(await set({ agent: 5 })).toEqual(refusal(400, 'no agent "5"'));
  expect(await set({ default_owner: 'stranger' })).toEqual(refusal(400, 'no user "stranger"'));
  expect(await set({ model: 'other', colour: 'red' })).toEqual(refusal(400, 'no setting "colour"'));
  expect(await set({ constructor: 'red' })).toEqual(refusal(400, 'constructor should not exist'));
  expect(await set({ model: { name: 'other' } })).toEqual(refusal(400, 'model'));
  const { settings } = (await set({ trigger_label: null })).body;
  expect(settings).toMatchObject({
    agent: 'codex',
    max_concurrent_workflows: 4,
    trigger_label: 'syrus',
  });
  const { chosen, defaults } = await scene.get(`${path}/settings`);
  expect(chosen).toEqual({ agent: 'codex', max_concurrent_workflows: 4 });
  expect(defaults).toMatchObject({ max_concurrent_workflows: 2, default_owner: 'admin' });
  expect(settings.model).toBeUndefined();
});

it('applies many repositories only if every one is right', async () => {
  const scene = await startScene();
  scene.github.createRepository('maintainer/blog');
  const shop = { name, settings: { trigger_label: 'robot' } };
  const apply = (name, settings = {}) =>
    scene.call('POST', '/repositories/apply', { repositories: [shop, { name, settings }] });

  expect(await apply('maintainer/none')).toEqual(refusal(422, 'maintainer/none: '));
  expect(await apply('maintainer/blog', { agent: 'none' })).toEqual(
    refusal(400, 'Nothing was changed'),
  );
  expect(await apply('maintainer/blog', { max_concurrent_workflows: 0 })).toEqual(
    refusal(400, 'less than 1'),
  );
  expect(await apply('Maintainer/Shop')).toEqual(refusal(400, 'twice'));
  expect(await scene.get('/repositories')).toEqual([]);

  await apply('maintainer/blog');
  const head = await scene.ports.store.head();
  expect((await apply('maintainer/blog')).body).toMatchObject([shop, { name: 'maintainer/blog' }]);
  expect(await scene.ports.store.head()).toBe(head);
});

it('never returns a variable, and deletes each secret that falls out of use', async () => {
  const scene = await startScene();
  const { call, ports } = scene;
  const put = jest.spyOn(ports.secrets, 'put');
  const keptValues = async () => {
    const ids = await Promise.all(put.mock.results.map(({ value }) => value));
    return (await Promise.all(ids.map((id) => ports.secrets.get(id)))).filter(Boolean);
  };
  const ownToken = scene.github.addAccount('maintainer').token;
  await add(scene, { token: ownToken });
  await call('PUT', `${path}/variables/REGISTRY`, { value: 'first' });
  await call('PUT', `${path}/variables/REGISTRY`, { value: 'second' });
  const { body } = await call('PUT', `${path}/variables/DATABASE`, {
    value: 'third',
    forAgents: true,
  });
  expect(body.variables).toEqual([
    { name: 'DATABASE', forAgents: true },
    { name: 'REGISTRY', forAgents: false },
  ]);
  expect(await call('PUT', `${path}/variables/HOME`, { value: 'fourth' })).toEqual(
    refusal(400, 'another name'),
  );
  expect(await keptValues()).toEqual([ownToken, 'second', 'third']);

  expect((await call('DELETE', `${path}/variables/REGISTRY`)).status).toBe(204);
  expect(await call('DELETE', `${path}/variables/REGISTRY`)).toEqual(refusal(404, 'no variable'));
  expect(await keptValues()).toEqual([ownToken, 'third']);
  await call('DELETE', path);
  expect(await keptValues()).toEqual([]);
  expect(await call('GET', path)).toEqual(refusal(404, 'not registered'));
});

it('checks the token, its scopes and its right to push', async () => {
  const scene = await startScene();
  const check = async () =>
    (await scene.get(`${path}/check`)).map(({ name, status }) => `${name} ${status}`).join(', ');
  const checkWith = async (scopes) => {
    await add(scene, { token: scene.github.addAccount('maintainer', { scopes }).token });
    return check();
  };
  expect(await checkWith(['repo', 'workflow'])).toBe('token ok, push ok, scopes ok, landing ok');
  expect(await checkWith(['repo'])).toBe('token ok, push ok, scopes warning, landing ok');
  expect(await checkWith(['gist'])).toBe('token ok, push ok, scopes failed');
  expect(await checkWith(undefined)).toBe('token ok, push ok, scopes ok, landing ok');
  scene.shop.archive();
  expect(await check()).toBe('token ok, push failed, scopes ok');
  scene.github.revokeToken(await tokenInUse(scene));
  expect(await check()).toBe('token failed');
});

it('warns beforehand of rules that will hold approved Jobs', async () => {
  const scene = await startScene();
  await add(scene, { token: scene.github.addAccount('maintainer').token });
  const warnings = async () =>
    (await scene.get(`${path}/check`))
      .filter(({ name, status }) => name === 'landing' && status === 'warning')
      .map(({ message }) => message);
  scene.shop.allowMergeMethods(['squash']);
  scene.shop.protect('main', { requiredApprovals: 1, dismissesStaleReviews: true });
  await scene.call('PATCH', path, { settings: { merge_method: ' Rebase' } });
  expect(await warnings()).toEqual([
    expect.stringMatching(/merge_method is rebase.*merge_method=squash/),
    expect.stringContaining('1 approving review on the forge, which maintainer cannot give'),
    expect.stringContaining('dismisses reviews at each push'),
  ]);
  scene.shop.addRuleset('main', { requiresMergeQueue: true });
  expect(await warnings()).toEqual([expect.stringContaining("the forge's own merge queue")]);
  scene.github.faults.status({ path: '/branches/main', times: 1 }, 502);
  expect(await warnings()).toEqual([expect.stringContaining('rules of main cannot be read')]);
  await scene.call('PATCH', path, { settings: { auto_merge: 'off' } });
  expect(await warnings()).toEqual([]);
});
