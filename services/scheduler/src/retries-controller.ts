import { Controller, Inject } from '@nestjs/common';
import type { Cause, JobWorkEnded } from '@syrus/contracts';
import { intents, retryBatches } from '@syrus/domain';
import type { StoredRecord } from '@syrus/event-store';
import { launchRetries, reviewUnit, type ServicePorts } from '@syrus/projections';
import { answering, On } from '@syrus/service-kit';
import { serviceName } from './name';
import { portsToken } from './ports-token';

/** Carries a confirmed batch of retries through, whatever becomes of the process that took it. */
@Controller()
export class RetriesController {
  constructor(@Inject(portsToken) private readonly ports: ServicePorts) {}

  @On('retry.confirmed')
  onConfirmed(record: StoredRecord): Promise<void> {
    const { id, cause } = answering(serviceName, record);
    return this.advance(id, cause);
  }

  @On('job.work_ended')
  async onWorkEnded(record: StoredRecord): Promise<void> {
    const { event, cause } = answering(serviceName, record);
    const { intentId } = event.data as JobWorkEnded;
    const retry = (await this.ports.streams.find(intents, intentId))?.order.retry;
    if (retry?.mode !== 'refresh_base') return;
    await this.advance(retry.retryId, cause);
  }

  private async advance(retryId: string, cause: Cause): Promise<void> {
    const { streams } = this.ports;
    const batch = await streams.load(retryBatches, retryId);
    await launchRetries(this.ports, batch, cause);
    for (const { intentId } of batch.items.filter(({ after }) => after.length > 0)) {
      if (await streams.find(intents, intentId)) await reviewUnit(this.ports, intentId, cause);
    }
  }
}
