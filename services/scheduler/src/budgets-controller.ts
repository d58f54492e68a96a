import { Controller, Inject } from '@nestjs/common';
import type { Cause, RunEnded, UnitBlocked, WorkOrder } from '@syrus/contracts';
import {
  budgetHold,
  intents,
  isChat,
  jobs,
  noteReached,
  reachedBudgetId,
  reachedBudgets,
  repositories,
  workflows,
} from '@syrus/domain';
import type { StoredRecord } from '@syrus/event-store';
import { ceilingsInTheWay, type ServicePorts } from '@syrus/projections';
import { answering, On } from '@syrus/service-kit';
import { serviceName } from './name';
import { portsToken } from './ports-token';

/** Appends `budget.reached`, whether spending got there or the ceiling was lowered. */
@Controller()
export class BudgetsController {
  constructor(@Inject(portsToken) private readonly ports: ServicePorts) {}

  @On('run.ended')
  async onRunEnded(record: StoredRecord): Promise<void> {
    const { event, id, cause } = answering(serviceName, record);
    const { report } = event.data as RunEnded;
    if (!report.agent && !report.ceiling) return;
    const { order } = await this.ports.streams.load(workflows, id);
    // A chat's turn says so itself, to the one person whom it holds up.
    if (!isChat(order)) await this.announce(order, id, cause);
  }

  @On('intent.unit_blocked')
  async onBlocked(record: StoredRecord): Promise<void> {
    const { event, id, cause } = answering(serviceName, record);
    if ((event.data as UnitBlocked).hold.reason !== 'budget') return;
    const { order, unit } = await this.ports.streams.load(intents, id);
    await this.announce(order, unit?.workflowId, cause);
  }

  private async announce(
    { repositoryId, subject: { id: jobId } }: WorkOrder,
    workflowId: string | undefined,
    cause: Cause,
  ): Promise<void> {
    const { streams, log } = this.ports;
    const repository = await streams.load(repositories, repositoryId);
    for (const ceiling of await ceilingsInTheWay(this.ports, repository, jobId, workflowId)) {
      const job = await streams.load(jobs, jobId);
      const { message, fix } = budgetHold(ceiling, { job, repository });
      const reached = { repositoryId, jobId, ceiling, message, fix };
      const id = reachedBudgetId(reached);
      const { events } = await streams.execute(reachedBudgets, id, cause, (known) =>
        noteReached(known, reached),
      );
      if (events.length > 0) log.warn({ correlationId: jobId }, `${message} ${fix}`);
    }
  }
}
