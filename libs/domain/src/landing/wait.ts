import type { Hold } from '@syrus/contracts';
import { membershipName } from '../epic/membership';
import type { Job } from '../job/job';
import { type Repository, settingsOf } from '../repository';
import { landingOrder } from './order';
import { entryOf, type LandingQueue } from './queue';
import { queuePauseMessage, standingOfEntry } from './standing';

export interface LandingWait extends Hold {
  since: string;
}

/** What an approved Job with no attempt under way waits for. Nothing, if `auto_merge` is off. */
export function landingWaitOf(
  job: Job,
  repository: Repository,
  queue: LandingQueue | undefined,
  entryNames?: Map<string, string>,
): LandingWait | undefined {
  if (!settingsOf(repository).auto_merge) return undefined;
  const { landing, epic, epicHold, movedAt } = job;
  if (epicHold && !landing) return epicHold;
  const entry = landing && queue && entryOf(queue, landing.entryId);
  const waiting = (message: string, fix: string, since: string = movedAt): LandingWait => ({
    reason: 'landing',
    message,
    fix,
    since,
  });
  if (!landing || !queue || !entry) {
    return epic
      ? waiting(
          `It lands with ${membershipName(epic)}, once every open Job of that is approved.`,
          'See `syrus epic show` for what that waits for.',
        )
      : waiting(
          'It is approved, and about to join the landing queue.',
          'If this lasts, check that a lander is running.',
        );
  }
  const nameOf = (entryId: string): string => entryNames?.get(entryId) ?? 'another entry';
  const { state, message, reason, fix, until } = standingOfEntry(queue, entry, nameOf);
  if (reason && fix) {
    const needsPerson = reason === 'manual' || (entry.setback && !entry.setback.until);
    return { reason, message, fix, until, since: landing.since, needsPerson };
  }
  if (queue.pause && state !== 'merging') {
    return {
      reason: 'manual',
      message: queuePauseMessage(queue.pause),
      fix: `Run \`syrus queue unpause ${repository.description.fullName}\`.`,
      since: queue.pause.since,
      needsPerson: true,
    };
  }
  const position = landingOrder(queue).indexOf(entry) + 1;
  return waiting(
    message,
    `${epic ? 'Its Epic' : 'It'} is number ${position} of ${queue.entries.length} in the landing queue of ${queue.baseBranch}; see \`syrus queue\`.`,
    entry.since,
  );
}
