import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Scene } from '../harness';

export const recordingsFolder = join(__dirname, 'fixtures');

export const releases = () => readdirSync(recordingsFolder);

export const filesOf = (release: string) => ({
  names: join(recordingsFolder, release, 'names.txt'),
  answers: join(recordingsFolder, release, 'answers.json'),
  data: join(recordingsFolder, release, 'data.tgz'),
  backup: join(recordingsFolder, release, 'saved.backup'),
  postgresAnswers: join(recordingsFolder, release, 'postgres-answers.json'),
  postgresDump: join(recordingsFolder, release, 'postgres.sql.gz'),
});

/** Wording that a release may improve, lists that it may add to, and what depends on the time. */
const unpromised = [
  ...['message', 'fix', 'summary', 'warnings', 'timeline'],
  ...['editable', 'agents'],
  ...['nextCheckAt', 'lastUsedAt'],
];

export async function answerTo(scene: Scene, path: string): Promise<unknown> {
  const text = await scene.text(path);
  if (/\/(log|diff)$/.test(path)) return text;
  return JSON.parse(text, (key, value) => (unpromised.includes(key) ? undefined : value));
}
