import { setImmediate as nextTurn } from 'node:timers/promises';
import type { StoredRecord } from '@syrus/event-store';
import { temporaryDatabases } from '@syrus/storage/testing';
import { until } from '@syrus/testkit';
import { describeBus } from '../bus.contract';
import { embeddedBus, gate, publish } from '../bus.fixture';
import { PermanentFailure, type Subscription } from '../ports';
import type { InProcessBusOptions } from '../delivery/options';

const open = temporaryDatabases();

describeBus('InProcessBus', (retryDelaysMs) => embeddedBus(open(), { retryDelaysMs }));

describe('InProcessBus', () => {
  const subscriptions: Subscription[] = [];
  afterEach(() => Promise.all(subscriptions.splice(0).map((each) => each.close())));

  function setUp(options: Partial<InProcessBusOptions> = {}) {
    const parts = embeddedBus(open(), options);
    const seen: number[] = [];
    async function subscribe(react?: (record: StoredRecord) => unknown, eventTypes = ['a']) {
      const handle = async (record: StoredRecord) => {
        seen.push(record.revision);
        await react?.(record);
      };
      subscriptions.push(await parts.bus.subscribe({ name: 'scheduler', eventTypes, handle }));
    }
    const catchesUp = () =>
      until('the cursor is at the head', async () => {
        return (await parts.ledger.position('scheduler')) === (await parts.store.head());
      });
    return { ...parts, seen, subscribe, catchesUp };
  }

  it('runs no more handlers at once than its bound, and starts none once closing', async () => {
    const { store, ledger, seen, subscribe } = setUp({ concurrency: 2, maxUnfinished: 3 });
    const slow = gate();
    await publish(store, 'a', 'a', 'a', 'a', 'a', 'unwanted');
    await subscribe(() => slow.opened);
    await until('handlers run', () => seen.length > 0);
    const closing = subscriptions[0].close();
    slow.open();
    await closing;
    expect(seen).toEqual([1, 2]);
    expect(await ledger.position('scheduler')).toBe(
      (await store.readStream('job-1', 1))[0].position,
    );
  });

  it('runs far past an event that is backing off, which holds no slot', async () => {
    const options = { concurrency: 1, maxUnfinished: 2, retryDelaysMs: [3_600_000] };
    const { store, ledger, seen, subscribe } = setUp(options);
    await publish(store, ...Array(1_000).fill('a'));
    await subscribe((record) => record.revision === 1 && Promise.reject(new Error('busy')));
    await until('the rest are handled', () => seen.length === 1_000);
    await subscriptions[0].close();
    expect(await ledger.position('scheduler')).toBeUndefined();
  });

  it('stops reading while too many events are unfinished', async () => {
    const { store, seen, subscribe } = setUp({ maxUnfinished: 20, retryDelaysMs: [3_600_000] });
    await publish(store, ...Array(100).fill('a'));
    await subscribe(() => Promise.reject(new Error('busy')));
    await until('the room is full', () => seen.length >= 20);
    await nextTurn();
    expect(seen).toHaveLength(20);
  });

  it('saves its cursor far less often than it handles events', async () => {
    const { store, ledger, subscribe, catchesUp } = setUp();
    const advance = jest.spyOn(ledger, 'advance');
    await publish(store, ...Array(2_000).fill('a'));
    await subscribe();
    await catchesUp();
    expect(advance.mock.calls.length).toBeLessThan(10);
  });

  it('reports each failed attempt, and cuts the error that it parks', async () => {
    const { store, ledger, errors, subscribe, catchesUp } = setUp({ retryDelaysMs: [1] });
    const error = new Error('x'.repeat(100_000));
    await publish(store, 'a');
    await subscribe(() => Promise.reject(error));
    await catchesUp();
    const event = { consumer: 'scheduler', stream: 'job-1', revision: 1, eventType: 'a' };
    const failure = { ...event, error, correlationId: 'of-job-1' };
    expect(errors).toEqual([
      { ...failure, operation: 'handle', attempt: 1, willRetry: true },
      { ...failure, operation: 'handle', attempt: 2, willRetry: false },
    ]);
    expect(await ledger.parked()).toEqual([
      { ...event, error: 'x'.repeat(2_000), parkedAt: '2030-01-01T00:00:00.000Z' },
    ]);

    await ledger.requestReplay({});
    expect(await until('the replay fails', () => errors[2])).toEqual({
      ...failure,
      operation: 'replay',
      willRetry: false,
    });
  });

  it('parks an event whose body is damaged', async () => {
    const { store, ledger, subscribe, catchesUp } = setUp({ retryDelaysMs: [] });
    await store.append('job-1', 0, [{ id: 'id', type: 'a', body: '{"corr', hash: 'hash' }]);
    await subscribe(({ body }) => JSON.parse(body));
    await catchesUp();
    expect(await ledger.parked()).toMatchObject([{ stream: 'job-1', revision: 1 }]);
  });

  it('loses nothing when the ledger fails for a while', async () => {
    const { store, ledger, errors, seen, subscribe, catchesUp } = setUp();
    await publish(store, 'a');
    jest.spyOn(ledger, 'position').mockRejectedValueOnce(new Error('disk full'));
    jest.spyOn(ledger, 'park').mockRejectedValueOnce(new Error('disk full'));
    jest.spyOn(ledger, 'advance').mockRejectedValueOnce(new Error('disk full'));
    await subscribe(() => Promise.reject(new PermanentFailure('It broke.')));
    await catchesUp();
    expect(errors.map((each) => each.operation)).toEqual(['follow', 'handle', 'park', 'advance']);
    expect(seen).toEqual([1]);
    expect(await ledger.parked()).toHaveLength(1);
  });

  it('refuses a replica that wants other event types', async () => {
    const { subscribe } = setUp();
    await subscribe();
    await expect(subscribe(undefined, ['a', 'b'])).rejects.toThrow('give this one its own name');
  });
});
