import { correlationIdOf, type StoredRecord } from '@syrus/event-store';
import { Semaphore } from 'async-mutex';
import type { Consumer, ParkedEvent } from '../ports';
import type { BusSettings } from './options';
import { pause, storeRetryDelayMs } from './pause';
import { Retries } from './retries';

const maxErrorLength = 2_000;

export type EventIdentity = Pick<ParkedEvent, 'consumer' | 'stream' | 'revision' | 'eventType'> & {
  correlationId?: string;
};

/** `finished` is handled or parked. A number is the wait, in milliseconds, before a retry. */
export type Outcome = 'finished' | 'closed' | number;

/** Takes events to one consumer: a bounded number at once, with retries, parking the hopeless. */
export class Courier {
  private readonly slots: Semaphore;

  constructor(
    private readonly consumer: Consumer,
    private readonly settings: BusSettings,
    private readonly signal: AbortSignal,
  ) {
    this.slots = new Semaphore(settings.concurrency);
  }

  /** True once the event is handled or parked; false if the subscription closed first. */
  async deliver(record: StoredRecord): Promise<boolean> {
    const retries = new Retries(this.settings.retryDelaysMs);
    for (;;) {
      const outcome = await this.attempt(record, retries);
      if (typeof outcome !== 'number') return outcome === 'finished';
      await pause(outcome, this.signal);
    }
  }

  async attempt(record: StoredRecord, retries: Retries): Promise<Outcome> {
    try {
      return (await this.handle(record)) ? 'finished' : 'closed';
    } catch (error) {
      const event = this.identify(record);
      const delayMs = retries.delayAfter(error);
      const context = { ...event, attempt: retries.attempts, willRetry: delayMs !== undefined };
      this.settings.onError(error, { ...context, operation: 'handle' });
      return delayMs ?? this.park(event, error);
    }
  }

  /** Runs the handler in a free slot. False if the subscription closed first. */
  handle(record: StoredRecord): Promise<boolean> {
    return this.slots.runExclusive(async () => {
      if (this.signal.aborted) return false;
      await this.consumer.handle(record);
      return true;
    });
  }

  async park(event: EventIdentity, failure: unknown): Promise<Outcome> {
    const { consumer, stream, revision, eventType } = event;
    do {
      try {
        await this.settings.ledger.park({
          consumer,
          stream,
          revision,
          eventType,
          error: this.settings.describeError(failure).slice(0, maxErrorLength),
          parkedAt: this.settings.clock.now().toISOString(),
        });
        return 'finished';
      } catch (error) {
        this.settings.onError(error, { ...event, operation: 'park', willRetry: true });
        await pause(storeRetryDelayMs, this.signal);
      }
    } while (!this.signal.aborted);
    return 'closed';
  }

  private identify(record: StoredRecord): EventIdentity {
    const { stream, revision, type: eventType } = record;
    const correlationId = correlationIdOf(record);
    return { consumer: this.consumer.name, stream, revision, eventType, correlationId };
  }
}
