import { setTimeout as delay } from 'node:timers/promises';
import type { JobView, WatchMessage } from '@syrus/contracts';
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { type ApiClient, ApiError, ApiUnreachable } from './api-client';
import { jobPath } from './paths';

/** The server speaks every few seconds, even when nothing happens. */
const silenceMs = 30_000;
const reconnectMs = 250;
const patienceMs = 5 * 60_000;

/** A proxy answers with these statuses while the server behind it restarts. */
function isOutage(error: unknown): boolean {
  return (
    error instanceof ApiUnreachable ||
    (error instanceof ApiError && [502, 503, 504].includes(error.status))
  );
}

export interface Follower {
  hear(message: WatchMessage): void;
  loseConnection(): void;
}

/** Returns the Job once it is idle. A restart of the server repeats no output and loses none. */
export async function followJob(
  client: ApiClient,
  jobName: string,
  follower: Follower,
  /** Once it is aborted, a lost connection is the end. */
  stopping?: AbortSignal,
): Promise<JobView> {
  const path = `${jobPath(jobName)}/watch`;
  let lastEventId: string | undefined;
  let lostAtMs: number | undefined;
  for (;;) {
    const events: EventSourceMessage[] = [];
    const parser = createParser({ onEvent: (event) => events.push(event) });
    try {
      const headers = lastEventId ? { 'last-event-id': lastEventId } : undefined;
      for await (const piece of await client.text(path, { headers, silenceMs })) {
        parser.feed(piece);
        for (const { id, data } of events.splice(0)) {
          const message = JSON.parse(data) as WatchMessage;
          lastEventId = id;
          lostAtMs = undefined;
          follower.hear(message);
          if (message.type === 'end' && message.job) return message.job;
        }
      }
      throw new ApiUnreachable(client.url, new Error('it ended the stream'));
    } catch (error) {
      if (lastEventId === undefined || !isOutage(error) || stopping?.aborted) throw error;
      if (lostAtMs === undefined) follower.loseConnection();
      lostAtMs ??= performance.now();
      if (performance.now() - lostAtMs > patienceMs) throw error;
    }
    await delay(reconnectMs);
  }
}
