import { type Hold, type Problem, problemOf } from '@syrus/contracts';
import { derivedId, holdOfObstacle, type Job, type Obstacle, type Repository } from '@syrus/domain';
import { accessTo, type Ports } from '@syrus/service-kit';

const secondMs = 1000;
const keptMs = 7 * 24 * 3600 * secondMs;
/** Another replica takes over a read that has lasted this long. */
const claimMs = 30 * secondMs;
/** The pull request, its checks and statuses, its base's checks, and its reviews. */
const requestsPerReading = 6;

/** What the forge last had against a pull request. Replicas share it, and losing it costs a read. */
export interface Reading {
  /** Of all that the verdict was drawn from, other than the forge. */
  fingerprint: string;
  hold?: Hold;
  /** Absent if nothing was against it, or the read failed. */
  obstacle?: Pick<Obstacle, 'kind' | 'isPending'>;
  /** Reads in a row with this outcome. */
  count: number;
  nextAt: string;
}

export interface Question {
  /** A Job's id, or an attempt's. */
  id: string;
  fingerprint: string;
  ask(): Promise<{ obstacle?: Obstacle }>;
}

export function fingerprintOf(repository: Repository, members: Job[], occasion: string): string {
  const { settings, tokenSecretId, signingKey, pause } = repository;
  const landersOwn = { landing: undefined, merging: undefined, epicHold: undefined };
  const facts = members.map((job) => ({ ...job, ...landersOwn }));
  return derivedId(JSON.stringify([settings, tokenSecretId, signingKey, pause, facts, occasion]));
}

export class Readings {
  constructor(
    private readonly ports: Ports,
    private readonly repository: Repository,
  ) {}

  async last(id: string): Promise<Reading | undefined> {
    const text = await this.ports.keys.get(`landing-reading:${id}`);
    return text === undefined ? undefined : (JSON.parse(text) as Reading);
  }

  /** Reads unless the last reading still stands, and hands on a new one. Resolves to the time of the next. */
  async whenDue(
    question: Question,
    use: (reading: Reading) => Promise<void>,
  ): Promise<string | undefined> {
    const last = await this.last(question.id);
    const isOfSameFacts = last?.fingerprint === question.fingerprint;
    if (isOfSameFacts && new Date(last.nextAt) > this.ports.clock.now()) return last.nextAt;
    const reading = await this.take(question, last);
    if (reading) await use(reading);
    return reading?.nextAt;
  }

  /** `undefined` if the forge's limits have no room for it, or another replica is reading. */
  async take(question: Question, last: Reading | undefined): Promise<Reading | undefined> {
    const { keys, instanceId } = this.ports;
    const claim = `landing-claim:${question.id}`;
    if (!(await keys.compareAndSet(claim, undefined, instanceId, claimMs))) return undefined;
    try {
      const reading = await this.read(question, last);
      if (reading)
        await keys.set(`landing-reading:${question.id}`, JSON.stringify(reading), keptMs);
      return reading;
    } finally {
      await keys.delete(claim);
    }
  }

  private async read(question: Question, last: Reading | undefined): Promise<Reading | undefined> {
    const { fingerprint } = question;
    const earlier = last?.fingerprint === fingerprint ? last : undefined;
    const readingOf = (found?: Obstacle, failure?: Problem): Reading => {
      const count = earlier && earlier.obstacle?.kind === found?.kind ? earlier.count + 1 : 1;
      const waitedMs = this.ports.clock.now().getTime() + pauseAfter(count, found);
      const nextMs = Math.max(waitedMs, failure?.retryAt ? Date.parse(failure.retryAt) : 0);
      return {
        fingerprint,
        hold: failure ? unreadable(failure) : found && holdOfObstacle(found),
        obstacle: found && { kind: found.kind, isPending: found.isPending },
        count,
        nextAt: new Date(nextMs).toISOString(),
      };
    };
    try {
      const { forge } = await accessTo(this.ports, this.repository);
      const hasRoom = await forge.reserve(requestsPerReading, earlier ? 'routine' : 'prompt');
      return hasRoom ? readingOf((await question.ask()).obstacle) : undefined;
    } catch (err) {
      const problem = problemOf(err);
      if (problem.code === 'store_unavailable') throw err;
      if (problem.code === 'internal_error') {
        this.ports.log.error({ err, correlationId: question.id }, 'Judging a landing failed.');
      }
      return readingOf(undefined, problem);
    }
  }
}

/** What ends by itself is looked at sooner and more often than what needs a person. */
function pauseAfter(count: number, found: Obstacle | undefined): number {
  if (found?.isPending) return Math.min(1.5 ** (count - 1), 60) * secondMs;
  return Math.min((found ? 15 : 5) * 2 ** (count - 1), 300) * secondMs;
}

function unreadable({ code, fix }: Problem): Hold {
  return {
    reason: 'landing',
    message: `Its pull request could not be read (${code}).`,
    fix: fix ?? 'It is read again soon. If this lasts, run `syrus doctor`.',
  };
}
