import type { Cause } from '@syrus/contracts';
import { intents, jobs } from '@syrus/domain';
import { reviewUnit, type ServicePorts } from '@syrus/projections';

/** Asks the gates again for the Units that a change to one Job may free or hold. */
export class Dependents {
  constructor(private readonly ports: ServicePorts) {}

  async reviewOwn(jobId: string, cause: Cause): Promise<void> {
    const { streams } = this.ports;
    const [work] = (await streams.load(jobs, jobId)).work;
    // An Intent that is not recorded yet meets the gates when it is.
    if (!work || !(await streams.find(intents, work.intentId))) return;
    await reviewUnit(this.ports, work.intentId, cause);
  }

  /** At any remove, since a cycle or a stack reaches past the next Job. */
  async reviewThoseOf(jobId: string, cause: Cause): Promise<void> {
    const { readModels } = this.ports;
    await readModels.catchUp();
    const reached = new Set([jobId]);
    for (let ids = [jobId]; ids.length > 0;) {
      ids = (await readModels.dependencies.dependentsOf(ids)).filter((id) => !reached.has(id));
      for (const id of ids) {
        reached.add(id);
        await this.reviewOwn(id, cause);
      }
    }
  }
}
