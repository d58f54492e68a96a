import type { AccountKey, Hold } from '@syrus/contracts';
import {
  accountId,
  type Outlook,
  providerAccounts,
  providerHold,
  type Repository,
  settingsOf,
} from '@syrus/domain';
import { type Advert, agentFor, type Ports } from '@syrus/service-kit';

export function outlookOf({ clock, settings }: Ports): Outlook {
  return { now: clock.now(), policy: settings.providerPolicy };
}

/** The account that this executor would use for that user's work in the repository. */
export function accountOn(
  advert: Advert,
  repository: Repository,
  userId: string,
): AccountKey | undefined {
  const provider = agentFor(repository, advert);
  const account = advert.accounts?.[provider];
  return account ? { userId, provider, account } : undefined;
}

export async function holdOnAccount(
  ports: Ports,
  key: AccountKey | undefined,
): Promise<Hold | undefined> {
  if (!key) return undefined;
  return providerHold(await ports.streams.find(providerAccounts, accountId(key)), outlookOf(ports));
}

/** Where executors have different accounts, those with a held one leave the work to the others. */
export async function withOpenAccounts(
  ports: Ports,
  repository: Repository,
  executors: Advert[],
): Promise<Advert[]> {
  const owner = settingsOf(repository).default_owner;
  const keys = executors.map((advert) => accountOn(advert, repository, owner));
  if (new Set(keys.map((key) => key && accountId(key))).size <= 1) return executors;
  const holds = await Promise.all(keys.map((key) => holdOnAccount(ports, key)));
  const open = executors.filter((_, index) => !holds[index]);
  return open.length > 0 ? open : executors;
}
