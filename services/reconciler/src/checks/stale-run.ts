import { type Diagnosis, sharedKeys } from '@syrus/contracts';
import type { RunRow, ServicePorts } from '@syrus/projections';
import type { Check } from './check';
import { runDiagnosis, runIfStill } from './run-diagnosis';

export interface Vigil {
  nowMs: number;
  /** Since when the reconciler has been awake, with a healthy store, without a break. */
  watchingSinceMs: number;
}

/** A running Run whose executor is gone. */
export const staleRun: Check<Vigil> = {
  async detect(ports, vigil) {
    const found: Diagnosis[] = [];
    for (const run of await ports.readModels.runs.inState('running')) {
      const message = await causeOfDeath(ports, run, vigil);
      if (message) found.push(runDiagnosis('stale-run', run, { code: 'worker_died', message }));
    }
    return found;
  },

  async recheck(ports, diagnosis) {
    const run = await runIfStill(ports, diagnosis, 'running');
    if (!run) return false;
    const { executorId = '', bootId = '' } = run.claimant ?? {};
    return (await hasRestarted(ports, executorId, bootId)) || isSilent(ports, run.id);
  },
};

async function causeOfDeath(
  ports: ServicePorts,
  run: RunRow,
  { nowMs, watchingSinceMs }: Vigil,
): Promise<string | undefined> {
  const { settings, clock } = ports;
  if (await hasRestarted(ports, run.executorId ?? '', run.bootId))
    return 'Its executor restarted while this Run was under way.';

  const watchedMs = nowMs - Math.max(watchingSinceMs, Date.parse(run.startedAt ?? run.queuedAt));
  if (watchedMs < settings.leaseMs || !(await isSilent(ports, run.id))) return undefined;
  // A sleep that began during this very pass would have expired the heartbeat too.
  if (clock.now().getTime() - nowMs > settings.heartbeatMs) return undefined;
  return `Its executor sent no heartbeat for ${settings.leaseMs / 1000} seconds.`;
}

async function hasRestarted(
  { keys }: ServicePorts,
  executorId: string,
  bootId: string | null,
): Promise<boolean> {
  const latest = await keys.get(sharedKeys.executorBoot(executorId));
  return latest !== undefined && latest !== bootId;
}

async function isSilent({ keys }: ServicePorts, runId: string): Promise<boolean> {
  return (await keys.get(sharedKeys.runHeartbeat(runId))) === undefined;
}
