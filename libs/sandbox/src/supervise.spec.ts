import { PassThrough } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { ProcessTree } from './launcher';
import type { Command } from './ports';
import { supervise } from './supervise';

const [secondMs, minuteMs, hourMs] = [1000, 60_000, 3_600_000];

/** Timers on a clock that can jump, as it does where it runs on through a sleep. */
function manualTimers() {
  const pending = new Map<object, { dueMs: number; action: () => void }>();
  let nowMs = 0;
  jest.spyOn(globalThis, 'setTimeout').mockImplementation(((action, delayMs) => {
    const handle = {};
    pending.set(handle, { dueMs: nowMs + delayMs, action });
    return handle;
  }) as any);
  jest
    .spyOn(globalThis, 'clearTimeout')
    .mockImplementation((handle: any) => pending.delete(handle));
  async function jump(durationMs: number) {
    nowMs += durationMs;
    for (const [handle, { dueMs, action }] of [...pending]) {
      if (dueMs <= nowMs && pending.delete(handle)) action();
    }
    await nextTurn();
  }
  async function pass(durationMs: number) {
    for (let ms = 0; ms < durationMs; ms += secondMs) await jump(secondMs);
  }
  return { jump, pass };
}

/** A command that runs until it is interrupted. */
function start(limits: Partial<Command>) {
  const timers = manualTimers();
  const child = { stdin: new PassThrough(), stdout: new PassThrough(), stderr: new PassThrough() };
  let exit!: (code: number) => void;
  const interrupt = jest.fn(() => exit(130));
  const tree = {
    child,
    interrupt,
    exited: new Promise((resolve) => (exit = resolve)),
    kill: async () => Object.values(child).forEach((stream) => stream.end()),
  } as unknown as ProcessTree;
  const command = { program: 'agent', args: [], ...limits };
  const ended = supervise(tree, command, new AbortController().signal);
  const print = () => child.stdout.write('output');
  return { ...timers, interrupt, ended, print };
}

afterEach(() => jest.restoreAllMocks());

// Agents have both limits. Graders, `prepare` and git have the timeout.
describe.each([
  ['timeout', { timeoutMs: minuteMs }],
  ['silence', { silenceMs: minuteMs }],
])('The laptop sleeps; the database is away for a minute: no %s is spent', (stoppedBy, limits) => {
  it('by a sleep', async () => {
    const { jump, pass, interrupt, ended } = start(limits);
    await pass(30 * secondMs);
    await jump(8 * hourMs);
    await pass(28 * secondMs);
    expect(interrupt).not.toHaveBeenCalled();
    await pass(secondMs);
    expect(await ended).toEqual({ code: 130, stoppedBy });
  });

  it('while its output cannot be stored', async () => {
    let store!: () => void;
    const onStdout = () => new Promise<void>((resolve) => (store = resolve));
    const { pass, print, interrupt, ended } = start({ ...limits, onStdout });
    print();
    await pass(5 * minuteMs);
    store();
    await pass(55 * secondMs);
    expect(interrupt).not.toHaveBeenCalled();
    await pass(10 * secondMs);
    expect(await ended).toEqual({ code: 130, stoppedBy });
  });
});

it('times out a command that always writes faster than its output is stored', async () => {
  let store = (): void => undefined;
  let isSlow = true;
  const onStdout = () => (isSlow ? new Promise<void>((resolve) => (store = resolve)) : undefined);
  const { pass, print, interrupt, ended } = start({ timeoutMs: minuteMs, onStdout });
  for (let seconds = 0; seconds < 60; seconds++) {
    print();
    store();
    await nextTurn();
    await pass(secondMs);
  }
  expect(interrupt).toHaveBeenCalled();
  isSlow = false;
  store();
  expect((await ended).stoppedBy).toBe('timeout');
});
