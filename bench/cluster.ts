import { setTimeout as delay } from 'node:timers/promises';
import { serviceNames } from '@syrus/cli/service-names';
import { counters, issueJobNumber } from '@syrus/domain';
import { basicsOf, readSettings, serviceCause } from '@syrus/service-kit';
import { openClusterPorts } from '@syrus/service-kit/cluster';
import { type Benchmark, repeat } from './benchmark';
import { millisecondsOf, type Rig } from './rig';

const agentWaitSeconds = 10;
const jobsPerExecutor = 4;

/** The relay is in a projector's process, and the appends and the handler are in this one. */
async function appendToHandler(rig: Rig): Promise<number[]> {
  await rig.useCluster();
  await rig.start('projector');
  const settings = readSettings(rig.env);
  const { cluster, secretKey = '' } = settings;
  if (!cluster) throw new Error('The rig has no cluster.');
  const ports = await openClusterPorts(basicsOf(settings), {
    ...cluster,
    secretKey,
    instanceId: 'bench',
  });
  let onHandled = (): void => undefined;
  const subscription = await ports.bus.subscribe({
    name: 'bench',
    eventTypes: ['counter.job_number_issued'],
    handle: async () => onHandled(),
  });
  const sample = async (): Promise<number> => {
    await delay(10);
    const handled = millisecondsOf(() => new Promise<void>((resolve) => (onHandled = resolve)));
    await ports.streams.execute(counters, 'bench', serviceCause('bench', 'bench'), issueJobNumber);
    return handled;
  };
  await repeat(100, sample);
  const samples = await repeat(501, sample);
  await subscription.close();
  await ports.close();
  return samples;
}

async function finishJobs(rig: Rig, first: number, count: number): Promise<void> {
  for (let index = 0; index < count; index++) rig.labelIssue();
  for (let index = 0; index < count; index++) await rig.implemented(first + index);
}

async function scaleOut(rig: Rig): Promise<number[]> {
  await rig.useCluster();
  rig.env.SYRUS_MAX_RUNS = '1';
  rig.env.SYRUS_AGENT_COMMAND = `[ "$SYRUS_STEP" != implement ] || { sleep ${agentWaitSeconds}; touch done; }`;
  await Promise.all(serviceNames.map((service) => rig.start(service)));
  await rig.syrus('repo', 'set', rig.repository.fullName, 'max_concurrent_workflows=100');
  const oneMs = await millisecondsOf(() => finishJobs(rig, 1, jobsPerExecutor));
  await Promise.all([1, 2, 3].map(() => rig.start('executor')));
  const fourMs = await millisecondsOf(() =>
    finishJobs(rig, 1 + jobsPerExecutor, 4 * jobsPerExecutor),
  );
  return [(4 * oneMs) / fourMs];
}

export const clusterBenchmarks: Record<string, Benchmark> = {
  'append-to-handler': {
    description: 'a command to its handler, through PostgreSQL, the relay and JetStream',
    unit: 'ms',
    target: 10,
    samples: appendToHandler,
  },

  'idle-service': {
    description: 'resident memory of the largest service when idle, after 25 Jobs',
    unit: 'MB',
    target: 200,
    async samples(rig) {
      await rig.useCluster();
      const pids = await Promise.all(serviceNames.map((service) => rig.start(service)));
      await finishJobs(rig, 1, 25);
      await delay(10_000);
      return repeat(5, async () => {
        await delay(1000);
        return Math.max(...(await Promise.all(pids.map((pid) => rig.residentMegabytes(pid)))));
      });
    },
  },

  'scale-out': {
    description: `Jobs a minute of four executors over one, with agents that wait ${agentWaitSeconds} s`,
    unit: 'times',
    target: 3.5,
    samples: scaleOut,
  },
};
