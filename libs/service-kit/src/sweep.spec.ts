import { InProcessBroadcast } from '@syrus/bus';
import { storeUnavailable } from '@syrus/contracts';
import { nextHint } from './hints';
import type { Logger } from './logger';
import { Sweep } from './sweep';

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

const elapse = (durationMs: number) => jest.advanceTimersByTimeAsync(durationMs);

/** Each pass lasts until the test ends it. */
function startSweep() {
  const passes: { signal: AbortSignal; end(): void; fail(error: Error): void }[] = [];
  const [broadcast, error, warn] = [new InProcessBroadcast(), jest.fn(), jest.fn()];
  const sweep = new Sweep(
    { broadcast, log: { error, warn } as unknown as Logger },
    {
      name: 'Looking',
      intervalMs: 1000,
      wakeOn: ['look'],
      pass: (signal) => new Promise((end, fail) => passes.push({ signal, end, fail })),
    },
  );
  sweep.onApplicationBootstrap();
  return { sweep, passes, broadcast, error, warn };
}

it('passes at once, never twice at a time, and again an interval after each end', async () => {
  const { passes } = startSweep();
  await elapse(5000);
  passes[0].end();
  await elapse(999);
  expect(passes).toHaveLength(1);
  await elapse(1);
  expect(passes).toHaveLength(2);
});

it('wakes for its own subjects only', async () => {
  const { passes, broadcast } = startSweep();
  passes[0].end();
  broadcast.publish('other');
  await elapse(10);
  expect(passes).toHaveLength(1);
  broadcast.publish('look');
  await elapse(10);
  expect(passes).toHaveLength(2);
});

it('answers any number of nudges during a pass with one more', async () => {
  const { sweep, passes } = startSweep();
  sweep.nudge();
  sweep.nudge();
  passes[0].end();
  await elapse(10);
  passes[1].end();
  await elapse(10);
  expect(passes).toHaveLength(2);
});

it('logs a failed pass, and goes on', async () => {
  const { passes, error } = startSweep();
  const err = new Error('The disk is full.');
  passes[0].fail(err);
  await elapse(1000);
  expect(error.mock.calls).toEqual([[{ err }, 'Looking failed.']]);
  expect(passes).toHaveLength(2);
});

it('logs each outage once, however many passes it spoils', async () => {
  const { passes, error, warn } = startSweep();
  const warningCounts: number[] = [];
  for (const isDown of [true, true, true, false, true, true]) {
    if (isDown) passes.at(-1)!.fail(storeUnavailable('PostgreSQL', 'refused'));
    else passes.at(-1)!.end();
    await elapse(1001);
    warningCounts.push(warn.mock.calls.length);
  }
  expect(warningCounts).toEqual([1, 1, 1, 1, 2, 2]);
  expect(error).not.toHaveBeenCalled();
});

it('stops by aborting its pass and waiting for it, and leaves no timer or complaint', async () => {
  const { sweep, passes, error } = startSweep();
  const stopped = jest.fn();
  void sweep.onModuleDestroy().then(stopped);
  await elapse(10);
  expect([passes[0].signal.aborted, stopped.mock.calls.length]).toEqual([true, 0]);

  passes[0].fail(passes[0].signal.reason);
  await elapse(10);
  expect(stopped).toHaveBeenCalled();
  expect([passes.length, jest.getTimerCount(), error.mock.calls.length]).toEqual([1, 0, 0]);
});

it('does not miss a hint that comes between looking and waiting', async () => {
  const broadcast = new InProcessBroadcast();
  const hint = nextHint(broadcast, ['look']);
  broadcast.publish('look');
  await elapse(10);
  await hint.wait(1000);
  hint.forget();
  expect(jest.getTimerCount()).toBe(0);
});
