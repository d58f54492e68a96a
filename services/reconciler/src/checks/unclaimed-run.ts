import type { Problem } from '@syrus/contracts';
import { type ServicePorts, withOpenAccounts } from '@syrus/projections';
import { executorsFor, liveExecutors } from '@syrus/service-kit';
import type { Check } from './check';
import { runDiagnosis, runIfStill } from './run-diagnosis';

const problem: Problem = {
  code: 'run_unclaimed',
  message: 'An executor had room for this Run, and did not claim it.',
  fix: "If this repeats, read the executor's log and restart it.",
};

/** A queued Run that an executor has room for. One with no such executor waits with a reason. */
export const unclaimedRun: Check = {
  async detect(ports) {
    const queued = await ports.readModels.runs.inState('queued');
    const served = queued.length > 0 ? await repositoriesWithRoom(ports) : undefined;
    return queued
      .filter(({ repositoryId }) => served?.has(repositoryId))
      .map((run) => runDiagnosis('unclaimed-run', run, problem));
  },

  recheck: async (ports, diagnosis) => (await runIfStill(ports, diagnosis, 'queued')) !== undefined,
};

async function repositoriesWithRoom(ports: ServicePorts): Promise<Set<string>> {
  const adverts = await liveExecutors(ports);
  const running = await ports.readModels.runs.inState('running');
  const withRoom = adverts.filter(
    ({ id, slots, shortages }) =>
      shortages.length === 0 &&
      running.filter(({ executorId }) => executorId === id).length < slots,
  );
  const served = new Set<string>();
  for (const repository of await ports.readModels.repositories.everRegistered()) {
    const able = await withOpenAccounts(ports, repository, executorsFor(repository, adverts));
    if (able.some((advert) => withRoom.includes(advert))) served.add(repository.repositoryId);
  }
  return served;
}
