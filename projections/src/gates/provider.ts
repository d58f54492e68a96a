import type { Hold } from '@syrus/contracts';
import { needsAgent } from '@syrus/domain';
import { executorsFor, liveExecutors } from '@syrus/service-kit';
import { accountOn, holdOnAccount } from '../providers/holds';
import type { Gate } from './gate';

/** Holds work that needs an agent while every account that could serve it is held. */
export const provider: Gate = async ({ intent, job, repository }, ports) => {
  if (!needsAgent(intent)) return undefined;
  const executors = executorsFor(repository, await liveExecutors(ports));
  if (executors.length === 0) {
    // An executor that is restarting says nothing of its account, so the last word stands.
    const hold = intent.unit?.hold;
    const stands = hold?.reason === 'provider' && new Date(hold.until ?? 0) > ports.clock.now();
    return stands ? hold : undefined;
  }
  const holds: Hold[] = [];
  for (const advert of executors) {
    const hold = await holdOnAccount(ports, accountOn(advert, repository, job.ownerId));
    if (!hold) return undefined;
    holds.push(hold);
  }
  const keyOf = ({ until, message }: Hold): string => `${until} ${message}`;
  return holds.sort((one, other) => keyOf(one).localeCompare(keyOf(other)))[0];
};
