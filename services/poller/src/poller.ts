import { hasProblem, type Problem, problemOf } from '@syrus/contracts';
import { notePoll, repositories, type Repository } from '@syrus/domain';
import type { ServicePorts } from '@syrus/projections';
import { holdLease } from '@syrus/storage';
import { Semaphore } from 'async-mutex';
import { pollerCause } from './poll';
import { type PollOutcome, pollRepository } from './poll-repository';

const concurrentPolls = 4;
const warningIntervalMs = 60 * 60_000;

/** Polls each repository on its own, so that a slow one delays no other. */
export class Poller {
  private readonly underWay = new Map<string, Promise<void>>();
  private readonly turns = new Semaphore(concurrentPolls);
  /** When each repository last had its whole turn, counted in turns. */
  private readonly lastTurns = new Map<string, number>();
  private turnCount = 0;
  private nextWarningMs = 0;

  constructor(private readonly ports: ServicePorts) {}

  /**
   * A poll that is abandoned midway loses nothing. Those that have waited longest go first, so
   * that a shortage of requests falls on all repositories in turn.
   */
  async startPolls(signal: AbortSignal): Promise<void> {
    const lastTurn = ({ repositoryId }: Repository): number =>
      this.lastTurns.get(repositoryId) ?? 0;
    const registered = await this.ports.readModels.repositories.registered();
    for (const repository of registered.toSorted(
      (left, right) => lastTurn(left) - lastTurn(right),
    )) {
      const { repositoryId } = repository;
      if (this.underWay.has(repositoryId)) continue;
      const polling = this.turns
        .runExclusive(() => this.pollUnderLease(repository, signal))
        .catch((err: unknown) => {
          const isExpected = signal.aborted || hasProblem(err, 'store_unavailable');
          if (!isExpected) this.ports.log.error({ err }, 'Polling failed.');
        })
        .finally(() => this.underWay.delete(repositoryId));
      this.underWay.set(repositoryId, polling);
    }
  }

  async pollsEnded(): Promise<void> {
    await Promise.all(this.underWay.values());
  }

  /** The lease ends when the next poll is due, so a replica that falls behind sheds repositories. */
  private async pollUnderLease(repository: Repository, signal: AbortSignal): Promise<void> {
    const { keys, instanceId, settings, clock } = this.ports;
    const key = `poll:${repository.repositoryId}`;
    const nextDueMs = clock.now().getTime() + settings.pollIntervalMs;
    if (!(await holdLease(keys, key, instanceId, settings.leaseMs))) return;
    const extend = (ttlMs: number): Promise<boolean> =>
      keys.compareAndSet(key, instanceId, instanceId, ttlMs).catch(() => false);
    const renewal = setInterval(() => void extend(settings.leaseMs), settings.heartbeatMs).unref();
    const turn = ++this.turnCount;
    let isWhole = true;
    try {
      isWhole = (await this.poll(repository, signal)) === 'whole';
    } finally {
      clearInterval(renewal);
      if (isWhole) this.lastTurns.set(repository.repositoryId, turn);
      // Another replica may find room for what this one did not.
      await extend(Math.max(1, isWhole ? nextDueMs - clock.now().getTime() : 0));
    }
  }

  private warnOfShortage({ description }: Repository): void {
    const { clock, log } = this.ports;
    if (clock.now().getTime() < this.nextWarningMs) return;
    this.nextWarningMs = clock.now().getTime() + warningIntervalMs;
    log.warn(
      `A poll of ${description.fullName} was left out, to stay within the forge's limits for its token. ` +
        'If that lasts, spread the repositories over the tokens of several accounts.',
    );
  }

  private async poll(repository: Repository, signal: AbortSignal): Promise<PollOutcome> {
    const { redactor } = this.ports;
    const { repositoryId } = repository;
    let problem: Problem | undefined;
    let outcome: PollOutcome = 'whole';
    try {
      outcome = await pollRepository(this.ports, repositoryId, signal);
    } catch (error) {
      if (signal.aborted || hasProblem(error, 'store_unavailable')) throw error;
      problem = redactor.redactProblem(problemOf(error));
    }
    if (outcome === 'left_out') this.warnOfShortage(repository);
    else await this.report(repository, problem);
    return outcome;
  }

  private async report(
    { repositoryId, description, tokenSecretId }: Repository,
    problem?: Problem,
  ): Promise<void> {
    const { streams, log } = this.ports;
    const cause = pollerCause(repositoryId);
    const { events } = await streams.update(repositories, repositoryId, cause, (current) =>
      // A poll with a token that has since been replaced says nothing of the new one.
      current.tokenSecretId === tokenSecretId ? notePoll(current, problem) : [],
    );
    if (events.length === 0) return;
    const { fullName } = description;
    if (problem) log.warn(`Cannot poll ${fullName}. ${problem.message} ${problem.fix ?? ''}`);
    else log.info(`Polling ${fullName} works again.`);
  }
}
