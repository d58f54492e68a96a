import type { Diagnosis } from '@syrus/contracts';

/** Surveys in one grace period. */
export const surveysPerGrace = 4;

/** Tells a state that lasts from work in flight. It counts sightings too, so a sleep is no grace. */
export class Grace {
  private suspects = new Map<string, { sinceMs: number; sightings: number }>();

  constructor(private readonly graceMs: number) {}

  /** Takes all that one survey saw, and returns what has been seen throughout the period. */
  outlasted(seen: Diagnosis[], nowMs: number): Diagnosis[] {
    const earlier = this.suspects;
    this.suspects = new Map();
    return seen.filter(({ findingId }) => {
      if (this.suspects.has(findingId)) return false;
      const { sinceMs = nowMs, sightings = 0 } = earlier.get(findingId) ?? {};
      this.suspects.set(findingId, { sinceMs, sightings: sightings + 1 });
      return sightings >= surveysPerGrace && nowMs - sinceMs >= this.graceMs;
    });
  }

  startOver(): void {
    this.suspects.clear();
  }
}
