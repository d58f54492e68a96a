import type { Diagnosis } from '@syrus/contracts';
import type { Situation } from '@syrus/domain';
import { loadSituation, type ReadModels, type ServicePorts } from '@syrus/projections';

export interface Check<Context = void> {
  /** From the read models. Each diagnosis names its repair. */
  detect(ports: ServicePorts, context: Context): Promise<Diagnosis[]>;
  /** Whether the streams show that state now. */
  recheck(ports: ServicePorts, diagnosis: Diagnosis): Promise<boolean>;
}

/** A check that asks the same question of the read models and of the streams. */
export function driftCheck(
  nominate: (readModels: ReadModels, now: Date) => Promise<Situation[]>,
  diagnose: (situation: Situation, now: Date) => Diagnosis[],
): Check {
  return {
    async detect({ readModels, clock }) {
      const now = clock.now();
      return (await nominate(readModels, now)).flatMap((situation) => diagnose(situation, now));
    },
    async recheck(ports, diagnosis) {
      const found = diagnose(await loadSituation(ports, diagnosis), ports.clock.now());
      return found.some(({ findingId }) => findingId === diagnosis.findingId);
    },
  };
}
