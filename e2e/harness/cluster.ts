import { installed, temporaryDirectory } from '@syrus/testkit';
import { runningAt, serviceNames } from './processes';
import type { Program } from './program';
import type { Scene } from './scene';

export const describeCluster = [installed('postgres'), installed('nats-server')].every(Boolean)
  ? describe
  : describe.skip;

/** One process for these spares time, where a test is about executors. */
export const allButExecutor = serviceNames.filter((name) => name !== 'executor').join();

/** On a disk of its own. */
export async function addExecutor(scene: Scene, env: Scene['env'] = {}): Promise<Program> {
  const executor = scene.startService('executor', { SYRUS_DATA_DIR: temporaryDirectory(), ...env });
  await runningAt(executor);
  return executor;
}

export async function probe(url: string, path: string): Promise<{ status: number; text: string }> {
  const response = await fetch(url + path);
  return { status: response.status, text: await response.text() };
}
