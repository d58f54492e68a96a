import type { Priority } from '@syrus/contracts';
import {
  instances,
  intents,
  jobs,
  pause,
  pools,
  prioritiseJob,
  repositories,
  theInstance,
  unpause,
  waitOf,
} from '@syrus/domain';
import { claimant } from '@syrus/domain/testing';
import { type Advert, advertiseExecutor, type Environment } from '@syrus/service-kit';
import { Admission } from './admission';
import { IntentReactor } from './intent-reactor';
import { Preempter } from './preemption';
import { Rounds } from './rounds';
import { startScene } from './scheduler.fixture';

const pausables = {
  job: [jobs, 'job'],
  repository: [repositories, 'app'],
  instance: [instances, theInstance],
} as const;
export type Scope = keyof typeof pausables;

/** A scheduler scene with executors that only advertise, and an operator who steers. */
export async function startSteeredScene(env?: Environment) {
  const scene = await startScene({ SYRUS_LEASE_SECONDS: '3600', ...env });
  const { ports, clock } = scene.instance;
  const { streams } = ports;
  const [admission, preempter] = [new Admission(ports), new Preempter(ports)];
  const reactor = new IntentReactor(ports, admission, preempter);
  const rounds = new Rounds(ports, reactor, admission, preempter);
  const steer = (scope: Scope, decide) => {
    const [decider, id] = pausables[scope];
    return scene.send(decider as any, id, (state) => decide(scope, state, { by: 'admin' }));
  };
  const intentOf = async (jobId: string) =>
    streams.load(intents, (await scene.job(jobId)).work[0].intentId);
  const workflowOf = async (jobId: string) => (await scene.workflows(jobId)).at(-1)!;
  const setPriority = (jobId: string, priority: Priority) =>
    scene.send(jobs, jobId, (job) => prioritiseJob(job, priority));

  return {
    ...scene,
    intentOf,
    workflowOf,
    setPriority,
    pause: (scope: Scope) => steer(scope, pause),
    unpause: (scope: Scope) => steer(scope, unpause),
    async openAs(priority: Priority, ...jobIds: string[]) {
      for (const jobId of jobIds) {
        await scene.open(jobId);
        await setPriority(jobId, priority);
      }
    },
    async claim(jobId: string) {
      await scene.instance.claim((await workflowOf(jobId)).workflowId);
      await scene.rest();
    },
    /** As its executor does on seeing the request. */
    async obeyStop(jobId: string, more = {}) {
      const { workflowId, stop } = await workflowOf(jobId);
      const outcome = { state: 'failed', problem: stop! } as const;
      await scene.instance.endRun(workflowId, undefined, { outcome, ...more });
      await scene.rest();
    },
    advertise: (change: Partial<Advert> = {}) =>
      advertiseExecutor(ports, {
        id: claimant.executorId,
        labels: [],
        slots: 3,
        shortages: [],
        defaultAgent: 'command',
        usableAgents: ['command'],
        ...change,
      }),
    async roundAfter(durationMs = 0) {
      clock.advance(durationMs);
      await rounds.periodic();
      await scene.rest();
    },
    async running(...jobIds: string[]) {
      const phases = await scene.phases(...jobIds);
      return jobIds.filter((_, index) => phases[index] === 'running');
    },
    async wait(jobId: string) {
      const job = await scene.job(jobId);
      return waitOf({
        job,
        intent: await intentOf(jobId),
        repository: await streams.load(repositories, job.repositoryId),
        pool: await streams.find(pools, job.repositoryId),
        instance: await streams.find(instances, theInstance),
        now: clock.now(),
      });
    },
  };
}
