// Run by `npm run record-release`. It adds this version to those that releases.spec.ts opens.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { programPath, startReceiver, until } from '@syrus/testkit';
import { create } from 'tar';
import { version } from '../../package.json';
import { config, repositoryName, type Scene, startScene } from '../harness';
import { endedTurn } from '../harness/chats';
import { hire, request } from '../harness/requests';
import type { SetUp } from '../harness/stores';
import { agent, implemented, landed, tidy } from '../receipts.fixture';
import { publicNames } from './names';
import { answerTo, filesOf } from './recordings';

/** JOB-1 lands after feedback, 2 and 3 land as an Epic, 4 is in review, 5 fails, 6 is cancelled. */
async function doJobs(scene: Scene): Promise<void> {
  scene.labelIssue('Add file-cat', 'A cat, please: 猫.');
  const pull = scene.repository.pullRequest(await implemented(scene, 'JOB-1'));
  const firstHead = pull.headSha;
  pull.comment('maintainer', 'Please add more.');
  await until('the feedback is pushed', () => pull.headSha !== firstHead);
  await implemented(scene, 'JOB-1');
  await scene.syrus('job', 'approve', 'JOB-1');
  await landed(scene, 'JOB-1');

  await scene.syrus('epic', 'create', 'Farm');
  for (const name of ['cow', 'hen']) {
    await scene.syrus('job', 'create', '--epic', 'EPIC-1', `Add file-${name}`);
  }
  for (const id of ['JOB-2', 'JOB-3']) {
    await implemented(scene, id);
    await scene.syrus('job', 'approve', id);
  }
  for (const id of ['JOB-2', 'JOB-3']) await landed(scene, id);

  scene.labelIssue('Add file-dog');
  await implemented(scene, 'JOB-4');
  scene.scriptAgent('echo text > broken.txt');
  await scene.syrus('job', 'create', 'Break it');
  await scene.jobWhen('has failed', (job) => job.phase === 'failed' && !job.busy, 'JOB-5');
  scene.scriptAgent('meet working');
  await scene.syrus('job', 'create', 'Never mind');
  await scene.meetings.next('working');
  await scene.syrus('job', 'cancel', 'JOB-6');
  await scene.settled('JOB-6');
}

/** A Syrus that has been used and is at rest, and what it answers. */
async function use(setUp: SetUp) {
  // Unlike 127.0.0.1, this is not exempt from the proxy that keeps a replay offline.
  const forgeHost = '127.0.0.2';
  const scene = await startScene({ setUp, files: config({ grade: [tidy] }), agent, forgeHost });
  const receiver = await startReceiver();
  await scene.syrus('webhook', 'add', 'team', receiver.url, '--on', 'job.landed');
  await scene.syrus('repo', 'set', repositoryName, 'max_ci_repairs=1');
  await scene.syrus('schedule', 'add', 'tidy', '--at', '2999-01-31 17:30', 'Tidy');
  await hire(scene, 'reviewer', { role: 'operator', repositories: [repositoryName] });
  await doJobs(scene);
  scene.scriptAgent('[ $SYRUS_STEP = chat ] && echo Three files.');
  const chat = await request(scene, 'POST /chats', { text: 'What is there?' });
  expect(await endedTurn(scene, chat.id)).toMatchObject({ answer: 'Three files.' });
  await scene.polls();
  await scene.atRest();

  const paths = [
    ...['/epics/EPIC-1', '/schedules/tidy', '/users/reviewer', '/users/reviewer/tokens'],
    ...['/webhooks', `/chats/${chat.id}`, `/repositories/${repositoryName}/settings`],
    ...[1, 2, 3, 4, 5, 6].flatMap((n) => [`/jobs/JOB-${n}`, `/jobs/JOB-${n}/log`]),
    ...['/jobs/JOB-4/diff', '/jobs/JOB-1/feedback', '/jobs/JOB-1/receipt', '/jobs/JOB-3/receipt'],
  ];
  const answers: Record<string, unknown> = {};
  for (const path of paths) answers[path] = await answerTo(scene, path);
  const { digest } = JSON.parse(await scene.text('/audit/verification'));
  await receiver.close();
  return { scene, digest, answers };
}

const files = filesOf(version);
const writeJson = (path: string, value: object) =>
  writeFileSync(path, `${JSON.stringify(value, null, 1)}\n`);

// This fails for a version that is recorded already, which must never change.
mkdirSync(dirname(files.data));

it(`records ${version} on SQLite`, async () => {
  const { scene, digest, answers } = await use('embedded');
  writeJson(files.answers, { digest, answers });
  writeFileSync(files.names, `${(await publicNames(scene)).join('\n')}\n`);
  await scene.syrus('backup', files.backup);
  await scene.server.stop();

  const stored = readdirSync(scene.dataDirectory, { withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ name }) => name);
  await create({ file: files.data, cwd: scene.dataDirectory, gzip: true, portable: true }, stored);
});

it(`records ${version} on PostgreSQL`, async () => {
  const { scene, digest, answers } = await use('postgres');
  writeJson(files.postgresAnswers, { secretKey: scene.env.SYRUS_SECRET_KEY, digest, answers });
  await scene.server.stop();

  const pgDump = join(dirname(realpathSync(programPath('postgres'))), 'pg_dump');
  const options = ['--inserts', '--no-owner', '--no-privileges', scene.cluster!.databaseUrl];
  const dump = execFileSync(pgDump, options, { encoding: 'utf8', maxBuffer: Infinity });
  // Without the lines that only psql or the newest servers understand.
  const plain = dump.replace(/^(\\(un)?restrict \w+|SET transaction_timeout = 0;)$/gm, '');
  writeFileSync(files.postgresDump, gzipSync(plain));
});
