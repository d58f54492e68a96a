import type { Bus, Consumer } from '@syrus/bus';
import type { ProblemCode } from '@syrus/contracts';
import {
  configureRepository,
  type EndRun,
  intents,
  isActive,
  jobs,
  phaseOf,
  pools,
  repositories,
} from '@syrus/domain';
import { closedAfterTest, startInstance } from '@syrus/projections/testing';
import type { Environment } from '@syrus/service-kit';
import { until } from '@syrus/testkit';
import { startScheduler } from '.';
import { Timers } from './timers';

/** A running scheduler and one repository. The test plays the operator and the executor. */
export async function startScene(env?: Environment) {
  const instance = await startInstance(env);
  const { ports, clock } = instance;
  const { streams, readModels } = ports;
  const handled = new Set<string>();
  let consumer: Consumer;
  const bus: Bus = {
    subscribe(subscriber) {
      consumer = subscriber;
      const handle: Consumer['handle'] = async (record) => {
        await subscriber.handle(record);
        handled.add(record.id);
      };
      return ports.bus.subscribe({ ...subscriber, handle });
    },
  };
  const start = async () => closedAfterTest(await startScheduler({ ...ports, bus }));
  const itsEvents = async () =>
    (await instance.wholeLog()).filter(({ type }) => consumer.eventTypes.includes(type));

  /** Waits until every event has been answered and projected. */
  async function rest() {
    await until('the scheduler is at rest', async () => {
      const done = new Set(handled);
      return (await itsEvents()).every(({ id }) => done.has(id));
    });
    await readModels.catchUp();
  }
  const send: typeof instance.send = async (...args) => {
    const executed = await instance.send(...args);
    await rest();
    return executed;
  };
  const job = (jobId: string) => streams.load(jobs, jobId);

  await instance.register();
  let scheduler = await start();
  return {
    instance,
    send,
    rest,
    job,
    itsEvents,
    deliver: (record: Parameters<Consumer['handle']>[0]) => consumer.handle(record),
    workflows: (jobId: string) => readModels.workflows.ofJob(jobId),
    grants: async () => (await streams.find(pools, 'app'))?.grants ?? [],
    setSlots: (slots: number) =>
      send(repositories, 'app', (known) =>
        configureRepository(known, { max_concurrent_workflows: slots }),
      ),
    async open(...jobIds: string[]) {
      for (const jobId of jobIds) {
        await instance.openJob(jobId);
        await rest();
        clock.advance(1);
      }
    },
    phases: (...jobIds: string[]) =>
      Promise.all(
        jobIds.map(async (jobId) => {
          const state = await job(jobId);
          return phaseOf(
            state,
            state.work[0] && (await streams.find(intents, state.work[0].intentId)),
          );
        }),
      ),
    /** Executes the Job's queued Run. */
    async run(jobId: string, code?: ProblemCode, more?: Partial<EndRun>) {
      const { workflowId } = (await readModels.workflows.ofJob(jobId)).find(isActive)!;
      await instance.claim(workflowId);
      await instance.endRun(workflowId, code, more);
      await rest();
    },
    async elapse(durationMs: number) {
      clock.advance(durationMs);
      await new Timers(ports).wakeDue();
      await rest();
    },
    async restart(meanwhile?: () => Promise<unknown>) {
      await scheduler.close();
      await meanwhile?.();
      scheduler = await start();
      await rest();
    },
  };
}
