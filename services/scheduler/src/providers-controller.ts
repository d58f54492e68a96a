import { Controller, Inject } from '@nestjs/common';
import {
  intents,
  isDeferredByProvider,
  jobs,
  providerAccounts,
  repositories,
  wakeUnit,
} from '@syrus/domain';
import type { StoredRecord } from '@syrus/event-store';
import type { ServicePorts } from '@syrus/projections';
import { agentFor, answering, liveExecutors, On } from '@syrus/service-kit';
import { serviceName } from './name';
import { portsToken } from './ports-token';
import { Timers } from './timers';

/** Starts the work that waited for a provider, as soon as there is reason to. */
@Controller()
export class ProvidersController {
  constructor(
    @Inject(portsToken) private readonly ports: ServicePorts,
    @Inject(Timers) private readonly timers: Timers,
  ) {}

  /** Another owner, or another credential, means another account. */
  @On(
    'provider.recovered',
    'job.owner_changed',
    'user.agent_credential_set',
    'user.agent_credential_removed',
  )
  onRecovered(): Promise<void> {
    return this.timers.reviewBlocked({ holdReason: 'provider' });
  }

  @On('provider.rechecked', 'provider.overridden')
  async onLifted(record: StoredRecord): Promise<void> {
    const { streams, readModels } = this.ports;
    const { event, id, cause } = answering(serviceName, record);
    const { time } = event;
    const { userId, provider } = await streams.load(providerAccounts, id);
    await this.onRecovered();

    const adverts = await liveExecutors(this.ports);
    for (const deferred of await readModels.intents.deferred()) {
      if (!isDeferredByProvider(deferred, time)) continue;
      const job = await streams.load(jobs, deferred.order.subject.id);
      const repository = await streams.load(repositories, job.repositoryId);
      const stepKind = deferred.unit?.interruption?.stepKind;
      const agents = adverts.map((advert) => agentFor(repository, advert, stepKind));
      if (job.ownerId !== userId || (agents.length > 0 && !agents.includes(provider))) continue;
      const ownCause = { ...cause, correlationId: job.jobId };
      await streams.update(intents, deferred.intentId, ownCause, (intent) =>
        isDeferredByProvider(intent, time) ? wakeUnit(intent) : [],
      );
    }
  }
}
