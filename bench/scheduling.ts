import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { serviceNames } from '@syrus/cli/service-names';
import type { JobView } from '@syrus/contracts';
import { decodeEvent, type EventStore, type Position, SqliteEventStore } from '@syrus/event-store';
import { openSqlite } from '@syrus/storage';
import { addBacklog } from './backlog';
import { type Benchmark, medianOf, repeat } from './benchmark';
import { millisecondsOf, type Rig, waitFor } from './rig';

const backlog = 5000;
const handOvers = 41;

/** One slot, an agent that never ends, and Jobs that wait behind it. */
class Queue {
  private created = 1;
  private open = 1;

  static async start(rig: Rig): Promise<Queue> {
    Object.assign(rig.env, { SYRUS_AGENT_COMMAND: 'sleep 3600', SYRUS_POLL_SECONDS: undefined });
    await rig.start();
    await rig.syrus('repo', 'set', rig.repository.fullName, 'max_concurrent_workflows=1');
    await rig.call('POST', '/jobs', { prompt: 'Change' });
    return new Queue(rig);
  }

  private constructor(private readonly rig: Rig) {}

  /** From each release of the slot until the next Unit's first Run is queued, by the log's times. */
  async handOverMs(waiting: number): Promise<number[]> {
    await this.fill(waiting + handOvers);
    const database = openSqlite(join(this.rig.dataDirectory, 'events.db'), { durability: 'full' });
    const log = new SqliteEventStore(database);
    return repeat(handOvers, () => this.handOver(log)).finally(() => database.close());
  }

  private async fill(waiting: number): Promise<void> {
    const { rig } = this;
    await rig.syrus('pause');
    await this.until(async () => (await rig.metric('syrus_units_waiting')) === this.open);
    await rig.stop();
    const count = waiting + 1 - this.open;
    await addBacklog(rig.dataDirectory, this.created + 1, count);
    this.created += count;
    this.open += count;
    await rig.start();
    await rig.syrus('unpause');
    await this.until(async () => (await rig.metric('syrus_runs_running')) === 1);
  }

  private until(condition: () => Promise<boolean>): Promise<void> {
    return waitFor(() => delay(100).then(condition));
  }

  private async handOver(log: EventStore): Promise<number> {
    const before = await log.head();
    const oldest = await this.rig.call<JobView[]>('GET', '/jobs?limit=200&before=200');
    const running = oldest.find(({ phase }) => phase === 'running');
    await this.rig.call('POST', `/jobs/${running?.id}/cancel`);
    this.open -= 1;
    let elapsedMs = NaN;
    await waitFor(async () => {
      await delay(400);
      elapsedMs = await releaseToRunMs(log, before);
      return !Number.isNaN(elapsedMs);
    });
    return elapsedMs;
  }
}

/** NaN until both have happened. There must be an event after the position. */
async function releaseToRunMs(log: EventStore, after: Position | undefined): Promise<number> {
  for await (const batch of log.follow(after, new AbortController().signal)) {
    const releaseAt = batch.findIndex(({ type }) => type === 'pool.released');
    const run = batch.slice(releaseAt).find(({ type }) => type === 'run.queued');
    const [start = NaN, end = NaN] = [batch[releaseAt], run].map(
      (record) => record && Date.parse(decodeEvent(record).time),
    );
    return end - start;
  }
  return NaN;
}

/** With the default heartbeat and lease, and two executors that share no disk. */
async function takeOverMs(rig: Rig): Promise<number[]> {
  await rig.useCluster();
  rig.setGrader('echo "graded: $(cat change.txt)"; sleep 3600');
  const others = serviceNames.filter((service) => service !== 'executor');
  await Promise.all(others.map((service) => rig.start(service)));
  const doomed = await rig.start('executor');
  await rig.call('POST', '/jobs', { prompt: 'Change' });
  const graded = (times: number): Promise<void> =>
    waitFor(async () => {
      await delay(200);
      const log = await rig.call<string>('GET', '/jobs/1/log');
      return log.match(/^graded: change$/gm)?.length === times;
    });
  await graded(1);
  await rig.start('executor');
  process.kill(doomed, 'SIGKILL');
  return [await millisecondsOf(() => graded(2))];
}

export const schedulingBenchmarks: Record<string, Benchmark> = {
  'freed-slot': {
    description: `a slot's release to the next Run, with ${backlog} Units waiting`,
    unit: 'ms',
    target: 100,
    samples: async (rig) => (await Queue.start(rig)).handOverMs(backlog),
  },

  'freed-slot-growth': {
    description: `that time with ${10 * backlog} Units waiting, over that with ${backlog}`,
    unit: 'ratio',
    target: 2,
    async samples(rig) {
      const queue = await Queue.start(rig);
      const fewMs = medianOf(await queue.handOverMs(backlog));
      return [medianOf(await queue.handOverMs(10 * backlog)) / fewMs];
    },
  },

  'take-over': {
    description: "an executor's SIGKILL to its Run going on, with its commit, on another",
    unit: 'ms',
    target: 45_000,
    samples: takeOverMs,
  },
};
