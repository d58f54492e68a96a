import { correlationIdOf } from '@syrus/event-store';
import type { ParkedEvent } from '../ports';
import type { Courier, EventIdentity } from './courier';
import type { BusSettings } from './options';
import { repeat } from './pause';
import { passesWithTime } from './retries';

const intervalMs = 500;

/** Tries each parked event of one consumer once more, when an operator has asked for that. */
export class Replays {
  private readonly running = new Map<string, Promise<void>>();

  constructor(
    private readonly consumer: string,
    private readonly settings: BusSettings,
    private readonly courier: Courier,
    /** Leaves out the requests that fall to another process. */
    private readonly ownShare = async (events: ParkedEvent[]): Promise<ParkedEvent[]> => events,
  ) {}

  /** Resolves once aborted, and no replay is running. */
  async run(signal: AbortSignal): Promise<void> {
    await repeat(
      () => this.startRequested(signal),
      { intervalMs, signal },
      (error) => this.report(error),
    );
    await Promise.all(this.running.values());
  }

  private async startRequested(signal: AbortSignal): Promise<void> {
    // One that ends while the ledger is read may still be listed.
    const wereRunning = new Set(this.running.keys());
    const requests = await this.settings.ledger.replayRequests(this.consumer);
    if (requests.length === 0) return;
    for (const { consumer, stream, revision, eventType } of await this.ownShare(requests)) {
      const key = `${stream}@${revision}`;
      if (this.running.size >= this.settings.concurrency) await Promise.race(this.running.values());
      if (signal.aborted || wereRunning.has(key)) continue;
      const event = { consumer, stream, revision, eventType };
      const replay = this.replay(event)
        .catch((error: unknown) => this.report(error, event))
        .finally(() => this.running.delete(key));
      this.running.set(key, replay);
    }
  }

  /** If this rejects, the request stands. It adds the correlation id, which the ledger lacks. */
  private async replay(event: EventIdentity): Promise<void> {
    const { store, ledger } = this.settings;
    try {
      const [record] = await store.readStream(event.stream, event.revision - 1);
      if (!record) throw new Error('The log no longer holds this event.');
      event.correlationId = correlationIdOf(record);
      if (!(await this.courier.handle(record))) return;
    } catch (error) {
      if (passesWithTime(error)) throw error;
      this.settings.onError(error, { ...event, operation: 'replay', willRetry: false });
      await this.courier.park(event, error);
      return;
    }
    await ledger.unpark(event.consumer, event.stream, event.revision);
  }

  private report(error: unknown, event?: EventIdentity): void {
    const { consumer } = this;
    this.settings.onError(error, { consumer, ...event, operation: 'replay', willRetry: true });
  }
}
