import { type Clock, problemOf } from '@syrus/contracts';
import type { EventStore } from '@syrus/event-store';
import type { ConsumerLedger } from '../ports';

/** Safe to log: it names an event but holds none of its content. */
export interface BusErrorContext {
  consumer: string;
  /** What failed: the handler, reading the log, a use of the ledger, a replay, or NATS. */
  operation: 'handle' | 'follow' | 'park' | 'advance' | 'attend' | 'replay' | 'transport';
  stream?: string;
  revision?: number;
  eventType?: string;
  correlationId?: string;
  /** 1 for a handler's first failure on this event. */
  attempt?: number;
  /** False when the event is about to be parked. */
  willRetry: boolean;
}

export interface InProcessBusOptions {
  store: EventStore;
  ledger: ConsumerLedger;
  clock: Clock;
  /** Told of every failure. It must not throw. */
  onError(error: unknown, context: BusErrorContext): void;
  /** The text that is stored with a parked event. */
  describeError?: (error: unknown) => string;
  /** The wait before each retry. An event that fails after the last is parked. */
  retryDelaysMs?: readonly number[];
  /** How many handlers of one consumer run at once. */
  concurrency?: number;
  /** How many events of one consumer may be queued, running or backing off before reading waits. */
  maxUnfinished?: number;
}

export type BusSettings = Required<InProcessBusOptions>;

const defaultRetryDelaysMs = [
  100, 250, 1_000, 2_500, 5_000, 15_000, 30_000, 60_000, 120_000, 300_000,
];

export function withDefaults(options: InProcessBusOptions): BusSettings {
  return {
    ...options,
    describeError: options.describeError ?? ((error) => problemOf(error).message),
    retryDelaysMs: options.retryDelaysMs ?? defaultRetryDelaysMs,
    concurrency: options.concurrency ?? 16,
    maxUnfinished: options.maxUnfinished ?? 1_000,
  };
}
