import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startScene } from './harness';

it('verifies a real log in place, and its export with no server', async () => {
  const scene = await startScene();
  const earlier = (await scene.syrus('audit', 'digest')).trim();
  scene.labelIssue();
  await scene.settled();
  await scene.atRest();
  const logged = /"digest":"(d1-.*?)".*Keep this digest/.exec(
    scene.server.programs.map(({ stderr }) => stderr).join(''),
  )![1]!;
  const options = ['--digest', earlier, '--digest', logged, '--at-rest', '--json'];
  const report = JSON.parse(await scene.syrus('audit', 'verify', ...options));
  expect(report.matchedDigests).toEqual(expect.arrayContaining([earlier, logged]));
  const { blobs, outputs } = report;
  expect(Math.min(blobs, outputs)).toBeGreaterThan(2);
  const exported = await scene.syrus('audit', 'export', '--with-content');
  await scene.server.stop('SIGKILL');

  const path = join(scene.folder, 'audit.jsonl');
  writeFileSync(path, exported);
  const offline = JSON.parse(await scene.syrus('audit', 'verify', path, ...options));
  expect(offline).toMatchObject({ sound: true, blobs, outputs });

  writeFileSync(path, exported.replace('"actor":"service:poller"', '"actor":"user:admin"'));
  expect(await scene.run(['audit', 'verify', path])).toMatchObject({
    code: 2,
    stdout: expect.stringMatching(/edited: Event \d+, revision \d+ of \S+, does not match/),
  });
  expect(await scene.run(['audit', 'verify', `${path}.gone`])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('there is no such file'),
  });
});
