import { hasProblem } from '@syrus/contracts';
import { scheduleIdOf, tickSchedule } from '@syrus/domain';
import type { ServicePorts } from '@syrus/projections';
import { fireSchedule } from '@syrus/service-kit';
import { pollerCause } from './poll';

/** Needs no lease: of several replicas, the schedule's stream lets one record the tick. */
export async function fireDueSchedules(ports: ServicePorts, signal: AbortSignal): Promise<void> {
  const { readModels, clock, log } = ports;
  for (const { task } of await readModels.schedules.due(clock.now())) {
    signal.throwIfAborted();
    const id = scheduleIdOf(task.name);
    try {
      const [event] = await fireSchedule(ports, id, pollerCause(id), tickSchedule);
      if (event?.type === 'schedule.skipped') {
        log.info(`The schedule ${task.name} skipped a tick: ${event.data.reason}.`);
      }
    } catch (err) {
      if (hasProblem(err, 'store_unavailable')) throw err;
      log.error({ err }, `Firing the schedule ${task.name} failed.`);
    }
  }
}
