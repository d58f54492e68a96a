import type { Problem } from '@syrus/contracts';
import { activeStep, claimRun, latestRun, type Workflow, workflows } from '@syrus/domain';
import { type RunRow, withOpenAccounts } from '@syrus/projections';
import { commonShortage, executorsFor, liveExecutors, serviceCause } from '@syrus/service-kit';
import type { Heartbeats } from './heartbeats';
import type { Host } from './host';
import { ActiveRun } from './run/active-run';
import { executeRun } from './run/execute-run';
import type { TreeState } from './workspace/workbench';

const stopping: Problem = {
  code: 'worker_stopped',
  message: 'Its executor was stopped. The Step carries on with the next one that is free.',
};

/** Claims a queued Run for each free slot, and keeps its Workflow for as long as that goes on. */
export class Dispatcher {
  /** By Workflow id. Each takes a slot. */
  readonly heldWorkflows = new Map<string, Promise<void>>();

  constructor(
    private readonly host: Host,
    private readonly heartbeats: Heartbeats,
    private readonly onSlotFreed: () => void,
  ) {}

  async fillSlots(): Promise<void> {
    const { readModels, settings } = this.host.ports;
    if (!this.hasFreeSlot()) return;
    await readModels.catchUp();
    const { served, unrivalled } = await this.repositories();
    if (!this.host.advertiser.isUnderPressure) {
      return this.take(await readModels.runs.queuedIn(served, settings.maxRuns));
    }
    // One heavy Run at a time keeps admitted work moving, where no executor is better placed.
    if (this.heldWorkflows.size === 0) this.take(await readModels.runs.queuedIn(unrivalled, 1));
    this.take(await readModels.runs.queuedIn(served, settings.maxRuns, { exempt: true }));
  }

  /** Claims no more. A Run that is not done by the deadline is stopped, with its work saved. */
  async drain(): Promise<void> {
    this.host.isDraining = true;
    const deadline = setTimeout(() => {
      for (const run of this.heartbeats.runs) run.interrupt(stopping);
    }, this.host.ports.settings.drainMs);
    await Promise.all(this.heldWorkflows.values());
    clearTimeout(deadline);
  }

  /** Those whose Runs it may take, and those of them with no executor that is free of pressure. */
  private async repositories(): Promise<{ served: string[]; unrivalled: string[] }> {
    const { ports, advertiser } = this.host;
    const self = advertiser.current;
    const adverts = [self, ...(await liveExecutors(ports)).filter(({ id }) => id !== self.id)];
    const all = (await ports.readModels.repositories.everRegistered()).map(async (repository) => ({
      ...repository,
      executors: await withOpenAccounts(ports, repository, executorsFor(repository, adverts)),
    }));
    const served = (await Promise.all(all)).filter(({ executors }) => executors.includes(self));
    return {
      served: served.map(({ repositoryId }) => repositoryId),
      unrivalled: served
        .filter(({ executors }) => commonShortage(executors))
        .map(({ repositoryId }) => repositoryId),
    };
  }

  private take(queued: RunRow[]): void {
    for (const run of queued) {
      if (!this.hasFreeSlot() || this.heldWorkflows.has(run.workflowId)) continue;
      this.heldWorkflows.set(run.workflowId, this.hold(run));
    }
  }

  private hasFreeSlot(): boolean {
    return !this.host.isDraining && this.heldWorkflows.size < this.host.ports.settings.maxRuns;
  }

  private async hold(queued: RunRow): Promise<void> {
    try {
      const tree: TreeState = {};
      let workflow = await this.claim(queued);
      while (workflow) workflow = await this.runActiveStep(workflow, tree);
      this.heldWorkflows.delete(queued.workflowId);
      this.onSlotFreed();
    } catch (err) {
      // With no heartbeat, the reconciler will end the Run. No nudge, or a broken store would spin.
      this.heldWorkflows.delete(queued.workflowId);
      this.host.ports.log.error({ err, correlationId: queued.subjectId }, 'A Run was abandoned.');
    }
  }

  private async claim({ id, workflowId, subjectId }: RunRow): Promise<Workflow | undefined> {
    const { ports, claimant } = this.host;
    const cause = serviceCause('executor', subjectId);
    const { state, events } = await ports.streams.update(
      workflows,
      workflowId,
      cause,
      (workflow) => {
        const decision = claimRun(workflow, id, claimant);
        return Array.isArray(decision) ? decision : [];
      },
    );
    return events.length > 0 ? state : undefined;
  }

  /** Returns the Workflow if this executor has its next Run too. */
  private async runActiveStep(workflow: Workflow, tree: TreeState): Promise<Workflow | undefined> {
    const step = activeStep(workflow);
    if (!step || latestRun(step).state !== 'running') return undefined;
    const run = await ActiveRun.begin(this.host.ports, workflow, step);
    this.heartbeats.runs.add(run);
    if (this.host.isDraining) run.interrupt(stopping);
    try {
      return await executeRun(this.host, run, tree);
    } finally {
      this.heartbeats.runs.delete(run);
    }
  }
}
