import { sharedKeys, subjects } from '@syrus/contracts';
import { createWorkflow, runsOf, templates, workflows } from '@syrus/domain';
import { claimant, order } from '@syrus/domain/testing';
import { closedAfterTest, startInstance } from '@syrus/projections/testing';
import type { Environment } from '@syrus/service-kit';
import { until } from '@syrus/testkit';
import { startReconciler } from '..';
import { Reconciler } from '../reconciler';

const [beatMs, leaseMs, hourMs] = [5000, 30_000, 3_600_000];
const runId = 'flow-1';

/** One Run, just claimed, and a reconciler that has begun to watch. */
async function startScene(env?: Environment) {
  const instance = await startInstance(env);
  const { ports, clock } = instance;
  const created = { workflowId: 'flow', intentId: 'intent', order, template: templates.initial };
  const beat = () => ports.keys.set(sharedKeys.runHeartbeat(runId), claimant.bootId, leaseMs);
  const boot = (bootId: string, executorId = claimant.executorId) =>
    ports.keys.set(sharedKeys.executorBoot(executorId), bootId, 24 * hourMs);
  const runs = async () => runsOf(await ports.streams.load(workflows, 'flow'));
  const reconciler = new Reconciler(ports);

  await instance.send(workflows, 'flow', (none) => createWorkflow(none, created));
  await boot(claimant.bootId);
  await instance.claim('flow');
  await beat();
  await reconciler.watchRuns();

  /** Lets time go by, a heartbeat's length at a time, and gives the first Run's state. */
  async function watch(
    durationMs: number,
    each: () => Promise<unknown> = () => reconciler.watchRuns(),
  ) {
    for (let elapsedMs = 0; elapsedMs < durationMs; elapsedMs += beatMs) {
      clock.advance(beatMs);
      await each();
    }
    return (await runs())[0].state;
  }
  return { ...instance, reconciler, beat, boot, runs, watch };
}

it('fails a Run after a whole lease of silence, and seals its output', async () => {
  const { ports, reconciler, watch, beat, runs } = await startScene();
  expect(await watch(3 * leaseMs, () => reconciler.watchRuns().then(beat))).toBe('running');
  expect(await watch(leaseMs - beatMs)).toBe('running');
  expect(await watch(beatMs)).toBe('failed');

  await expect(ports.output.write(runId, { sequence: 1, text: 'Late.' })).rejects.toThrow('sealed');
  expect((await runs())[0]).toMatchObject({
    problem: { code: 'worker_died' },
    report: { outputHash: await ports.output.seal(runId) },
  });
});

it('gives a new Run a whole lease for its first heartbeat, however long it was queued', async () => {
  const { endRun, claim, watch, runs } = await startScene();
  await endRun('flow');
  await watch(2 * leaseMs);
  await claim('flow');
  await watch(leaseMs - beatMs);
  expect((await runs())[1].state).toBe('running');
});

it('finishes a repair that a failure cut short, without recording another', async () => {
  const { ports, watch, wholeLog } = await startScene();
  jest.spyOn(ports.output, 'seal').mockRejectedValueOnce(new Error('It broke.'));
  expect(await watch(leaseMs)).toBe('running');
  expect(await watch(beatMs)).toBe('failed');
  const repairs = (await wholeLog()).filter(({ type }) => type === 'finding.repair_started');
  expect(repairs).toHaveLength(1);
});

it('stands by while another holds the lease, and then watches for a lease of its own', async () => {
  const { ports, watch } = await startScene();
  const standby = new Reconciler({ ...ports, instanceId: 'other' });
  expect(await watch(2 * leaseMs - beatMs, () => standby.watchRuns())).toBe('running');
  expect(await watch(beatMs, () => standby.watchRuns())).toBe('failed');
});

describe('The laptop sleeps; the database is away for a minute: no Run is declared dead', () => {
  it('for a lease after the laptop has slept', async () => {
    const { clock, watch } = await startScene();
    clock.advance(hourMs);
    expect(await watch(leaseMs)).toBe('running');
    expect(await watch(beatMs)).toBe('failed');
  });

  it('when the laptop falls asleep in the middle of a pass', async () => {
    const { ports, clock, reconciler, watch, beat } = await startScene();
    await watch(leaseMs, () => beat().then(() => reconciler.watchRuns()));
    jest
      .spyOn(ports.readModels, 'catchUp')
      .mockImplementationOnce(async () => clock.advance(hourMs));
    expect(await watch(2 * beatMs)).toBe('running');
  });

  it('for a lease after the database was away', async () => {
    const { ports, reconciler, watch } = await startScene();
    const outage = jest.spyOn(ports.keys, 'get').mockRejectedValue(new Error('Away.'));
    await watch(60_000, () => expect(reconciler.watchRuns()).rejects.toThrow('Away.'));
    outage.mockRestore();
    expect(await watch(leaseMs)).toBe('running');
  });

  it('when another executor restarts, or its own has left no word', async () => {
    const { ports, boot, watch } = await startScene();
    await boot('boot-2', 'another');
    await ports.keys.delete(sharedKeys.executorBoot(claimant.executorId));
    expect(await watch(beatMs)).toBe('running');
  });
});

it("fails a restarted executor's Run at once, though its heartbeat is fresh", async () => {
  const { ports, boot, runs } = await startScene({ SYRUS_HEARTBEAT_SECONDS: '600' });
  const looks = jest.spyOn(ports.keys, 'get');
  closedAfterTest(await startReconciler(ports));
  await until('the first pass has looked', () => looks.mock.calls.length);

  await boot('boot-2');
  ports.broadcast.publish(subjects.executorStarted);
  const problem = await until('the Run has failed', async () => (await runs())[0].problem);
  expect(problem).toEqual({ code: 'worker_died', message: expect.stringContaining('restarted') });
});
