import type { Bus, Consumer } from '@syrus/bus';
import type { EventType } from '@syrus/contracts';
import {
  brokenInvariants,
  configureRepository,
  intents,
  isActive,
  jobs,
  pools,
  release,
  repositories,
} from '@syrus/domain';
import { decodeEvent } from '@syrus/event-store';
import { closedAfterTest, startInstance } from '@syrus/projections/testing';
import { Reconciler } from '@syrus/reconciler';
import { startScheduler } from '@syrus/scheduler';
import { ManualClock, until } from '@syrus/testkit';

export const graceMs = 60_000;
const surveyMs = graceMs / 4;

/** A scheduler whose messages the test can lose, and a reconciler whose rounds it makes. */
export async function startScene({ hasTimers = true } = {}) {
  // No round of the scheduler's own may come between a test's steps.
  const instance = await startInstance({ SYRUS_HEARTBEAT_SECONDS: '600' });
  const { ports, clock } = instance;
  const { streams, readModels } = ports;
  const delivered = new Set<string>();
  const lost = new Set<string>();
  let consumer: Consumer;
  const bus: Bus = {
    subscribe(subscriber) {
      consumer = subscriber;
      const handle: Consumer['handle'] = async (record) => {
        if (!lost.has(record.type)) await subscriber.handle(record);
        delivered.add(record.id);
      };
      return ports.bus.subscribe({ ...subscriber, handle });
    },
  };
  await instance.register();
  await instance.send(repositories, 'app', (known) =>
    configureRepository(known, { max_concurrent_workflows: 1 }),
  );
  const stopped = new ManualClock();
  closedAfterTest(await startScheduler({ ...ports, bus, clock: hasTimers ? clock : stopped }));
  const reconciler = new Reconciler(ports);
  const events = async () => (await instance.wholeLog()).map((record) => decodeEvent(record));

  async function rest() {
    const isDone = async () => {
      const done = new Set(delivered);
      const log = await instance.wholeLog();
      return log.every(({ id, type }) => done.has(id) || !consumer.eventTypes.includes(type));
    };
    await until('the scheduler is at rest', isDone);
    await readModels.catchUp();
  }

  /** Surveys now, and then as often as a running reconciler would in that time. */
  async function survey(durationMs: number, detectors = [reconciler]) {
    for (let elapsedMs = 0; ; elapsedMs += surveyMs) {
      await Promise.all(detectors.map((detector) => detector.survey()));
      await rest();
      if (elapsedMs >= durationMs) return;
      clock.advance(surveyMs);
    }
  }

  const findingEvents = async () =>
    (await events()).map(({ type }) => type).filter((type) => type.startsWith('finding.'));
  const job = (jobId: string) => streams.load(jobs, jobId);
  const workflowOf = async (jobId: string) => (await readModels.workflows.ofJob(jobId)).at(-1)!;

  await rest();
  return {
    ...instance,
    reconciler,
    lost,
    rest,
    survey,
    events,
    findingEvents,
    job,
    workflowOf,
    findings: () => readModels.findings.list({}, 100),
    grants: async () => (await streams.find(pools, 'app'))?.grants ?? [],
    intentOf: async (jobId: string) => streams.load(intents, (await job(jobId)).work[0].intentId),
    async open(...jobIds: string[]) {
      for (const jobId of jobIds) await instance.openJob(jobId).then(rest);
    },
    /** The scheduler never hears of the events of these types that follow from the work. */
    async losing(types: EventType[], work: () => Promise<unknown>) {
      for (const type of types) lost.add(type);
      await work();
      await rest();
      lost.clear();
    },
    /** Fails the Job's queued Run, as an executor would. */
    async fail(jobId: string, code: Parameters<typeof instance.endRun>[1]) {
      const { workflowId } = await workflowOf(jobId);
      await instance.claim(workflowId);
      await instance.endRun(workflowId, code);
      await rest();
    },
    releaseGrants: () =>
      instance.send(pools, 'app', (pool) =>
        pool.grants.flatMap(({ grantId }) => release(pool, grantId)),
      ),
    isAtWork: async (jobId: string) => (await readModels.workflows.ofJob(jobId)).some(isActive),
    /** Two reconcilers and a restarted one leave it alone for the grace period, then repair it once. */
    async expectOneRepair(expected: object) {
      const detectors = [reconciler, new Reconciler(ports)];
      await survey(graceMs - surveyMs, detectors);
      expect(await findingEvents()).toEqual([]);
      clock.advance(surveyMs);
      await survey(0, detectors);
      await survey(graceMs, [...detectors, new Reconciler(ports)]);
      expect(await findingEvents()).toEqual([
        'finding.recorded',
        'finding.repair_started',
        'finding.resolved',
      ]);
      expect(await readModels.findings.list({}, 100)).toMatchObject([expected]);
      expect(brokenInvariants(await events(), false)).toEqual([]);
    },
  };
}
