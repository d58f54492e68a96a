import type { Cause, Recorded, WebhookMessage, WebhookTopic } from '@syrus/contracts';
import {
  alerts,
  allWebhooks,
  coversRepository,
  deliveries,
  derivedId,
  intentInHand,
  intents,
  jobs,
  parseStreamName,
  queueDelivery,
  reviewAlert,
  subscribers,
  type Webhook,
  webhooks,
} from '@syrus/domain';
import { type ServicePorts, surroundingsOf } from '@syrus/projections';
import { occasionOf } from './occasions';

/** Queues deliveries. It calls nobody, so no receiver can hold the scheduler up. */
export class Announcer {
  constructor(private readonly ports: ServicePorts) {}

  /** Raises or clears the alerts of the Jobs that an event of a Job or an Intent is about. */
  async review({ stream, time }: Recorded, cause: Cause): Promise<void> {
    if ((await this.subscribers('job.needs_person', time)).length === 0) return;
    const { streams } = this.ports;
    const { category, id } = parseStreamName(stream);
    const jobIds = category === 'job' ? [id] : (await streams.load(intents, id)).order.jobIds;
    for (const jobId of jobIds) await this.settle(jobId, cause);
  }

  /** Returns whether it queued anything. */
  async announce(event: Recorded, cause: Cause): Promise<boolean> {
    const occasion = occasionOf(event);
    const listeners = occasion ? await this.subscribers(occasion.topic, event.time) : [];
    if (!occasion || listeners.length === 0) return false;
    const { streams, settings } = this.ports;
    const { key, repository, data } = await occasion.read(streams, settings.publicUrl);
    const message: WebhookMessage = {
      type: occasion.topic,
      timestamp: event.time,
      data: { ...data, repository: repository.description.fullName },
    };
    const covering = listeners.filter((webhook) =>
      coversRepository(webhook, repository.repositoryId),
    );
    for (const { webhookId } of covering) {
      const deliveryId = derivedId('delivery', webhookId, occasion.topic, key);
      await streams.execute(deliveries, deliveryId, cause, (known) =>
        queueDelivery(known, { deliveryId, webhookId, message }),
      );
    }
    return covering.length > 0;
  }

  /** Another handler may have seen a later state meanwhile, so each change is followed by a look. */
  private async settle(jobId: string, cause: Cause): Promise<void> {
    const { streams } = this.ports;
    const job = await streams.load(jobs, jobId);
    const intentId = intentInHand(job);
    const intent = intentId ? await streams.find(intents, intentId) : undefined;
    for (const surroundings of await surroundingsOf(this.ports, [job])) {
      const { events } = await streams.execute(alerts, jobId, cause, (alert) =>
        reviewAlert(alert, { ...surroundings, intent }),
      );
      if (events.length > 0) await this.settle(jobId, cause);
    }
  }

  private async subscribers(topic: WebhookTopic, time: string): Promise<Webhook[]> {
    return subscribers(await this.ports.streams.find(webhooks, allWebhooks), topic, time);
  }
}
