import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { itLong, startReceiver, temporaryDirectory } from '@syrus/testkit';
import { extract } from 'tar';
import { type Scene, setScene } from '../harness';
import { describeCluster } from '../harness/cluster';
import type { SetUp } from '../harness/stores';
import { publicNames } from './names';
import { answerTo, filesOf, releases } from './recordings';

let proxy: Awaited<ReturnType<typeof startReceiver>>;
beforeAll(async () => {
  proxy = await startReceiver();
  proxy.answer = 503;
});
afterAll(() => proxy.close());

/** A recording names a forge that is gone, so the requests for it end at the proxy. */
const setUpOffline = (setUp: SetUp) =>
  setScene({ setUp, env: { GITHUB_TOKEN: undefined, http_proxy: new URL(proxy.url).origin } });

const readJson = (path: string) => JSON.parse(readFileSync(path, 'utf8'));

describe.each(releases())('what %s stored', (release) => {
  const files = filesOf(release);

  async function expectWhole(scene: Scene, { digest, answers } = readJson(files.answers)) {
    const now: Record<string, unknown> = {};
    for (const path of Object.keys(answers)) now[path] = await answerTo(scene, path);
    expect(now).toMatchObject(answers);
    expect(JSON.parse(await scene.text(`/audit/verification?digests=${digest}`))).toMatchObject({
      faults: [],
      matchedDigests: expect.arrayContaining([digest]),
    });
  }

  async function restoreInto(setUp: SetUp) {
    const scene = await setUpOffline(setUp);
    const cwd = temporaryDirectory();
    await extract({ file: files.data, cwd }, ['secret-key']);
    scene.env.SYRUS_SECRET_KEY = readFileSync(join(cwd, 'secret-key'), 'utf8').trim();
    await scene.syrus('restore', '--no-pause', files.backup);
    await scene.adopt([scene.start(['up'])]);
    await expectWhole(scene);
  }

  it('opens as a data folder, in a Syrus that has kept every name', async () => {
    const scene = await setUpOffline('embedded');
    mkdirSync(scene.dataDirectory);
    await extract({ file: files.data, cwd: scene.dataDirectory });
    await scene.up([]);
    await expectWhole(scene);
    expect(await scene.syrus('user', 'rotate-key')).toContain('Secrets re-encrypted: 2.');

    const kept = new Set(await publicNames(scene));
    const promised = readFileSync(files.names, 'utf8').trim().split(/\r?\n/);
    expect(promised.filter((name) => !kept.has(name))).toEqual([]);
  });

  it('is restored from its backup', () => restoreInto('embedded'));

  describeCluster('in a cluster', () => {
    it('opens as a PostgreSQL database', async () => {
      const scene = await setUpOffline('postgres');
      const database = await scene.cluster!.connect();
      await database.query(gunzipSync(readFileSync(files.postgresDump)).toString());
      await database.close();
      const recorded = readJson(files.postgresAnswers);
      scene.env.SYRUS_PREVIOUS_SECRET_KEY = recorded.secretKey;
      await scene.adopt([scene.start(['up'])]);
      await expectWhole(scene, recorded);
      expect(await scene.syrus('user', 'rotate-key')).toContain('Secrets re-encrypted: 2.');

      await scene.syrus('job', 'cancel', 'JOB-5');
      await scene.jobWhen('is closed', ({ state }) => state === 'closed', 'JOB-5');
    });

    itLong('is restored into PostgreSQL', () => restoreInto('postgres'));
  });
});
