import { checkNames, type Envelope, type FindingState } from '@syrus/contracts';
import type { Position } from '@syrus/event-store';
import { readQuotas } from '@syrus/forge';
import type { ServicePorts } from '@syrus/projections';
import { observeGauge, observeGauges } from '@syrus/service-kit';

type Series = [string, number][];

/** The state of the whole system, which every API replica reports alike. */
export function observeSystem(ports: ServicePorts): void {
  const { metrics, readModels } = ports;
  const gauges: [string, string, () => Promise<number>][] = [
    ['jobs_open', 'Jobs that are open.', () => readModels.jobs.countOpen()],
    ['runs_queued', 'Runs that wait for an executor.', () => readModels.runs.count('queued')],
    ['runs_running', 'Runs that an executor has claimed.', () => readModels.runs.count('running')],
    [
      'units_waiting',
      'Work Units that wait for a slot or a lock.',
      () => readModels.intents.count('waiting'),
    ],
    ['units_blocked', 'Work Units that a gate holds.', () => readModels.intents.count('blocked')],
    [
      'repositories_failing',
      'Repositories whose last poll failed.',
      () => failingRepositories(ports),
    ],
    [
      'projection_lag_seconds',
      'The age of the oldest event that the read models lack.',
      async () => lagSeconds(ports, await readModels.position()),
    ],
  ];
  for (const [name, help, read] of gauges) observeGauge(metrics, `syrus_${name}`, help, read);

  const families: [string, string, string, () => Promise<Series>][] = [
    ['parked_events', 'Events that wait for an operator.', 'consumer', () => parkedCounts(ports)],
    [
      'consumer_lag_seconds',
      'The age of the oldest event that is not handled.',
      'consumer',
      () => consumerLags(ports),
    ],
    [
      'github_quota_remaining',
      'Requests left in this hour.',
      'credential',
      () => quotas(ports, 'remaining'),
    ],
    [
      'github_quota_limit',
      'Requests allowed in an hour.',
      'credential',
      () => quotas(ports, 'limit'),
    ],
    [
      'findings_repairing',
      'Findings whose repair is under way.',
      'check',
      () => findingCounts(ports, 'repairing'),
    ],
    [
      'findings_escalated',
      'Findings whose repairs have not worked.',
      'check',
      () => findingCounts(ports, 'escalated'),
    ],
    [
      'findings_resolved',
      'Findings whose state is gone.',
      'check',
      () => findingCounts(ports, 'resolved'),
    ],
  ];
  for (const [name, help, label, read] of families) {
    observeGauges(metrics, { name: `syrus_${name}`, help, label }, read);
  }
}

async function failingRepositories({ readModels }: ServicePorts): Promise<number> {
  return (await readModels.repositories.registered()).filter(({ pollProblem }) => pollProblem)
    .length;
}

async function findingCounts({ readModels }: ServicePorts, state: FindingState): Promise<Series> {
  const counts = await readModels.findings.countByCheck(state);
  return checkNames.map((check) => [check, counts.get(check) ?? 0]);
}

async function parkedCounts({ ledger }: ServicePorts): Promise<Series> {
  const counts = new Map([...(await ledger.positions()).keys()].map((consumer) => [consumer, 0]));
  for (const { consumer } of await ledger.parked()) {
    counts.set(consumer, (counts.get(consumer) ?? 0) + 1);
  }
  return [...counts];
}

async function consumerLags(ports: ServicePorts): Promise<Series> {
  const lags: Series = [];
  for (const [consumer, position] of await ports.ledger.positions()) {
    lags.push([consumer, await lagSeconds(ports, position)]);
  }
  return lags;
}

async function quotas({ keys }: ServicePorts, field: 'remaining' | 'limit'): Promise<Series> {
  return (await readQuotas(keys)).map(([credential, quota]) => [credential, quota[field]]);
}

/** In time rather than in events, because positions cannot be subtracted. */
async function lagSeconds(
  { store, clock }: ServicePorts,
  after: Position | undefined,
): Promise<number> {
  const head = await store.head();
  if (head === undefined || (after !== undefined && store.compare(after, head) >= 0)) return 0;
  for await (const [oldest] of store.follow(after, AbortSignal.timeout(3000))) {
    const { time } = JSON.parse(oldest?.body ?? '') as Envelope;
    return Math.max(0, clock.now().getTime() - Date.parse(time)) / 1000;
  }
  throw new Error('The log did not answer.');
}
