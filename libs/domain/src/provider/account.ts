import type {
  AccountKey,
  ProviderCircuitOpened,
  ProviderEvent,
  ProviderFailed,
  ProviderLimited,
  ProviderOverridden,
  QuotaWindow,
} from '@syrus/contracts';
import { type Decider, existing } from '../decider';
import { derivedId } from '../ids';

/** What Runs have shown of one user's use of one account with one provider. */
export interface ProviderAccount extends AccountKey {
  limit?: ProviderLimited & { since: string };
  circuit?: ProviderCircuitOpened;
  /** Since it last answered. */
  failures: Pick<ProviderFailed, 'jobId' | 'countsUntil'>[];
  quota?: { windows: QuotaWindow[]; reportedAt: string };
  override?: ProviderOverridden & { at: string };
  /** The latest evidence is an answer, and no operator has doubted it since. */
  hasAnswered: boolean;
  lastError?: string;
  evidenceAt?: string;
}

export function accountId({ userId, provider, account }: AccountKey): string {
  return derivedId('provider', userId, provider, account);
}

export function unseenAccount({ userId, provider, account }: AccountKey): ProviderAccount {
  return { userId, provider, account, failures: [], hasAnswered: false };
}

export const providerAccounts: Decider<ProviderAccount, ProviderEvent> = {
  category: 'provider',
  version: 1,
  evolve(state, event) {
    if (event.type === 'provider.account_seen') return unseenAccount(event.data);
    const account = existing(state, event);
    const { time } = event;
    const lifted = { ...account, limit: undefined, circuit: undefined, hasAnswered: false };
    const refused = { ...account, hasAnswered: false, evidenceAt: time };
    switch (event.type) {
      case 'provider.answered': {
        const answered = { ...lifted, failures: [], hasAnswered: true, evidenceAt: time };
        if (event.data.endsLimit) return { ...answered, lastError: undefined };
        return { ...answered, limit: account.limit };
      }
      case 'provider.quota_reported':
        return { ...account, quota: { windows: event.data.windows, reportedAt: time } };
      case 'provider.limited':
        return { ...refused, limit: { ...event.data, since: time }, lastError: event.data.message };
      case 'provider.failed': {
        const { jobId, countsUntil, message } = event.data;
        const failures = [...recentFailures(account, new Date(time)), { jobId, countsUntil }];
        return { ...refused, failures, lastError: message };
      }
      case 'provider.circuit_opened':
        return { ...account, circuit: event.data };
      case 'provider.recovered':
        return account;
      case 'provider.rechecked': {
        const { override } = account;
        const ended = override && override.until > time ? { ...override, until: time } : override;
        return { ...lifted, quota: undefined, override: ended };
      }
      case 'provider.overridden':
        return { ...lifted, failures: [], override: { ...event.data, at: time } };
    }
  },
};

export function recentFailures(account: ProviderAccount, now: Date): ProviderAccount['failures'] {
  return account.failures.filter(({ countsUntil }) => new Date(countsUntil) > now);
}
