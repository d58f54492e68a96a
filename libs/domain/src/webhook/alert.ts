import { type AlertEvent, feedbackTriggers, type Need } from '@syrus/contracts';
import type { Decider } from '../decider';
import { isOpen } from '../job/job';
import { causeOfNeed, needOfIntent, needOfJob, needUnder } from '../job/need';
import { phaseOf } from '../job/phase';
import type { Surroundings } from '../job/wait';
import { settingsOf } from '../repository';
import { shorten } from '../text';

const maxTextLength = 2000;
/** Whoever paused a Job knows of it, and a ceiling has one message for all the Jobs that it holds. */
const silentNeeds: Need[] = ['paused', 'budget'];

export interface Alert {
  need?: Need;
  code?: string;
}

/** The need of one Job that was last announced. It turns a state into an occasion. */
export const alerts: Decider<Alert, AlertEvent> = {
  category: 'alert',
  version: 2,
  evolve: (_, { type, data }) =>
    type === 'alert.raised' ? { need: data.need, code: data.code } : {},
};

export function reviewAlert(alert: Alert | undefined, surroundings: Surroundings): AlertEvent[] {
  const { job, intent, repository } = surroundings;
  const possible = needOfJob(job) ?? (isOpen(job) && intent ? needOfIntent(intent) : undefined);
  const need = possible && needUnder(possible, settingsOf(repository));
  const interruption = isOpen(job) ? intent?.unit?.interruption : undefined;
  const code = need === 'agent' ? interruption?.problem.code : undefined;
  const isKnown = need === alert?.need && code === alert?.code;
  if (isKnown || (need && silentNeeds.includes(need))) return [];
  const cause = need && causeOfNeed(need, surroundings);
  if (need && cause) {
    const message = shorten(cause.message, maxTextLength);
    const fix = shorten(cause.fix, maxTextLength);
    return [{ type: 'alert.raised', data: { need, message, fix, ...(code && { code }) } }];
  }
  if (!alert?.need || isSameReview(alert.need, surroundings)) return [];
  // Otherwise each attempt with the same key would be announced anew.
  if (alert.need === 'agent' && interruption) return [];
  return [{ type: 'alert.cleared', data: { need: alert.need } }];
}

/** A rebase or a CI repair does not ask for a review anew. An answer to feedback does. */
function isSameReview(need: Need, { job, intent }: Surroundings): boolean {
  return (
    (need === 'review' || need === 'fork_review') &&
    ['queued', 'running', 'implemented'].includes(phaseOf(job, intent)) &&
    !job.work.some(({ trigger }) => [...feedbackTriggers, 'manual', 'retry'].includes(trigger))
  );
}
