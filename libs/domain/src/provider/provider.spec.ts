import type { ProviderEvent } from '@syrus/contracts';
import fc from 'fast-check';
import { problem } from '../samples.fixture';
import { seeded } from '../story.fixture';
import { type ProviderAccount, providerAccounts } from './account';
import { providerHold, providerStateOf } from './availability';
import { type Evidence, overrideAccount, recheckAccount, recordEvidence } from './commands';

const minute = 60_000;
const key = { userId: 'admin', provider: 'claude', account: 'aaaaaaaa' };
const policy = {
  circuit: { failures: 5, jobs: 3, windowMs: 15 * minute, openMs: 10 * minute },
  minQuotaPercent: { claude: 10 },
};
const at = (minutes: number) => new Date(Date.parse('2030-01-01') + minutes * minute);
const iso = (minutes: number) => at(minutes).toISOString();
const limited = (retryAt?: string) => ({ problem: problem('agent_usage_limit', { retryAt }) });

class History {
  state?: ProviderAccount;
  minutes = 0;

  get outlook() {
    return { now: at(this.minutes), policy };
  }
  get standing() {
    return [providerStateOf(this.state!, this.outlook), this.hold?.until];
  }
  get hold() {
    return providerHold(this.state, this.outlook);
  }
  wait(minutes: number) {
    this.minutes += minutes;
    return this;
  }
  apply(events: ProviderEvent[]) {
    const time = iso(this.minutes);
    for (const event of events)
      this.state = providerAccounts.evolve(this.state, { ...event, time });
    return this;
  }
  see(more: Partial<Evidence> = {}) {
    const evidence = { key, runId: 'run', jobId: 'job', startedAt: at(this.minutes), ...more };
    return this.apply(recordEvidence(this.state, evidence, this.outlook));
  }
  /** Each letter is a Job. */
  fail(jobIds: string) {
    for (const jobId of jobIds) this.see({ jobId, problem: problem('agent_unavailable') });
    return this;
  }
  recheck() {
    return this.apply(recheckAccount(this.state, key, 'admin'));
  }
  override() {
    return this.apply(overrideAccount(this.state, key, { by: 'admin', reason: '-' }, this.outlook));
  }
}
const history = () => new History();

describe('the circuit', () => {
  it.each([
    ['opens at 5 failures over 3 Jobs', history().fail('aabb').wait(14).fail('c'), iso(24)],
    ['stays closed at 4 failures', history().fail('abcd'), undefined],
    ['stays closed over 2 Jobs', history().fail('abababab'), undefined],
    ['forgets a failure after 15 minutes', history().fail('a').wait(15).fail('abbc'), undefined],
    ['forgets failures at an answer', history().fail('aabb').see().fail('c'), undefined],
    ['is not prolonged by Runs under way', history().fail('aabbc').wait(9).fail('d'), iso(10)],
    ['opens again at one more failure', history().fail('aabbc').wait(10).fail('a'), iso(20)],
    ['does so after a recheck too', history().fail('aabbc').wait(1).recheck().fail('a'), iso(11)],
    ['starts anew after an override', history().fail('aabbc').override().fail('a'), undefined],
  ])('%s', (_, { standing }, until) => {
    expect(standing).toEqual([until ? 'circuit_open' : 'failing', until]);
  });

  it("takes no notice of an agent's own failures", () => {
    const story = history();
    for (const jobId of 'abcdef') story.see({ jobId, problem: problem('agent_failed') });
    expect(story.state).toBeUndefined();
  });
});

describe('a usage limit', () => {
  it('ends at an answer to an agent that began after it, and to no other', () => {
    const story = history()
      .wait(5)
      .see(limited(iso(60)))
      .wait(1);
    expect(story.see({ startedAt: at(4) }).standing).toEqual(['usage_limit', iso(60)]);
    expect(story.see().standing).toEqual(['available', undefined]);
  });

  it('with no reset holds for a minute, shortens no other, and counts towards the circuit', () => {
    expect(history().see(limited()).standing).toEqual(['usage_limit', iso(1)]);
    expect(
      history()
        .see(limited(iso(60)))
        .see(limited()).hold?.until,
    ).toBe(iso(60));
    expect(history().fail('aabb').see(limited()).standing).toEqual(['circuit_open', iso(10)]);
  });

  it('holds again when the provider refuses after an override', () => {
    const story = history()
      .see(limited(iso(60)))
      .override();
    expect(story.standing).toEqual(['unknown', undefined]);
    expect(story.see(limited(iso(60))).standing).toEqual(['usage_limit', iso(60)]);
  });
});

describe('quota', () => {
  const left = (remainingPercent: number, resetsAt?: string) => ({ remainingPercent, resetsAt });

  it.each([
    [[left(25, iso(60))], 'available', undefined],
    [[left(10, iso(60))], 'quota_low', undefined],
    [[left(1, iso(30)), left(9, iso(900)), left(50, iso(9000))], 'quota_held', iso(900)],
    [[left(0, iso(0))], 'available', undefined],
    [[left(0)], 'quota_held', iso(60)],
  ])('of %j is %s', (quota, state, until) => {
    expect(history().see({ quota }).standing).toEqual([state, until]);
  });

  it('is overridden only until it resets', () => {
    const story = history()
      .see({ quota: [left(5, iso(60))] })
      .override();
    expect(story.see({ quota: [left(0, iso(60))] }).hold).toBeUndefined();
    expect(story.wait(60).see({ quota: [left(5, iso(360))] }).hold?.until).toBe(iso(360));
  });
});

it('never holds past the latest reset, a recheck or an override', () => {
  const minutes = fc.integer({ min: 0, max: 30 });
  const moves = fc.array(fc.tuple(fc.nat(6), minutes), { maxLength: 40, size: 'max' });
  fc.assert(
    fc.property(moves, (list) => {
      const story = history();
      for (const [move, amount] of list) {
        const resetsAt = iso(story.minutes + amount);
        if (move === 0) story.wait(amount);
        if (move === 1) story.fail('abc');
        if (move === 2) story.see(limited(amount % 2 ? resetsAt : undefined));
        if (move === 3) story.see({ quota: [{ remainingPercent: amount, resetsAt }] });
        if (move === 4) expect(story.recheck().hold).toBeUndefined();
        if (move === 5) expect(story.override().hold).toBeUndefined();
        const until = story.hold?.until;
        if (!until) continue;
        expect(until > iso(story.minutes)).toBe(true);
        expect(providerHold(story.state, { policy, now: at(story.minutes + 30) })).toBeUndefined();
      }
    }),
    seeded,
  );
});
