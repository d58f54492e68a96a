import { Controller, Inject } from '@nestjs/common';
import {
  type AttemptEvent,
  type EntryEvent,
  type EventType,
  jobEvents,
  landingEvents,
  type LandingFellShort,
  type RunEnded,
} from '@syrus/contracts';
import {
  entryOf,
  epics,
  intents,
  isApproved,
  isKnownToLander,
  isSpeculation,
  jobs,
  landingQueueId,
  landingQueues,
  parseStreamName,
  repositories,
  workflows,
} from '@syrus/domain';
import { decodeEvent, type StoredRecord } from '@syrus/event-store';
import { nameOfEntry, On } from '@syrus/service-kit';
import { cancelIfDropped, queueIdOf } from './attempts/orders';
import { Lander } from './lander';
import { awaitsForge } from './members/wake';
import { notifyOwners } from './notices';
import { endUnwantedTrain, tearDownEndedTrains } from './trains';

const typesOf = (shapes: object): EventType[] => Object.keys(shapes) as EventType[];
const idOf = (record: StoredRecord): string => parseStreamName(record.stream).id;

/** No Job's standing depends on these. */
const ofSpeculation: string[] = ['landing.speculation_started', 'landing.speculation_progressed'];
const endingTrains: string[] = [
  'landing.entry_set',
  'landing.entry_left',
  'landing.entry_landed',
  'landing.attempt_dropped',
];

/** An event only says where to look. A pass that a crash cuts short is made again by the sweep. */
@Controller()
export class LanderController {
  constructor(@Inject(Lander) private readonly lander: Lander) {}

  @On(...typesOf(jobEvents))
  async onJob(record: StoredRecord): Promise<void> {
    const job = await this.lander.ports.streams.load(jobs, idOf(record));
    // A Job that has closed, or left an Epic, may be what others waited for.
    const mayFree = record.type === 'job.epic_changed' || (job.closureReason && job.pushedSha);
    const isConcerned = job.epic ?? (isKnownToLander(job) || isApproved(job));
    if (mayFree || isConcerned) this.lander.reviewing.nudge(job.repositoryId);
  }

  @On(...typesOf(landingEvents))
  async onQueue(record: StoredRecord): Promise<void> {
    const { ports, planning, reviewing } = this.lander;
    const queueId = idOf(record);
    planning.nudge(queueId);
    if (ofSpeculation.includes(record.type)) return;
    const queue = await ports.streams.load(landingQueues, queueId);
    reviewing.nudge(queue.repositoryId);

    const { data } = decodeEvent(record);
    if (record.type === 'landing.attempt_dropped') {
      const intent = await ports.streams.find(intents, (data as AttemptEvent).attemptId);
      if (intent) await cancelIfDropped(ports, intent);
    }
    if (endingTrains.includes(record.type)) {
      await endUnwantedTrain(ports, (data as EntryEvent).entryId);
    }
    if (record.type === 'landing.attempt_fell_short') {
      const { entryId, attemptId, setback } = data as LandingFellShort;
      const entry = entryOf(queue, entryId);
      if (!entry || !setback || setback.until) return;
      const message = `${await nameOfEntry(ports, entry)} did not land. ${setback.message} ${setback.fix}`;
      await notifyOwners(ports, entry.members, attemptId, message);
    }
  }

  @On(
    'intent.recorded',
    'intent.unit_blocked',
    'intent.unit_admitted',
    'intent.unit_interrupted',
    'intent.ended',
  )
  async onIntent(record: StoredRecord): Promise<void> {
    const { ports, planning, reviewing } = this.lander;
    const intent = await ports.streams.load(intents, idOf(record));
    const queueId = queueIdOf(intent);
    if (!queueId) return;
    planning.nudge(queueId);
    if (awaitsForge(intent)) reviewing.nudge(intent.order.repositoryId);
    // It may have been dropped while another replica was recording it.
    if (record.type === 'intent.recorded') await cancelIfDropped(ports, intent);
  }

  @On('run.started')
  async onRunStarted(record: StoredRecord): Promise<void> {
    const { order } = await this.lander.ports.streams.recall(workflows, idOf(record));
    if (order.landing && isSpeculation(order)) this.lander.planning.nudge(order.landing.queueId);
  }

  @On('run.ended')
  async onRunEnded(record: StoredRecord): Promise<void> {
    if ((decodeEvent(record).data as RunEnded).problem?.code !== 'grader_failed') return;
    const { order } = await this.lander.ports.streams.load(workflows, idOf(record));
    if (order.landing) this.lander.planning.nudge(order.landing.queueId);
  }

  /** The base's stream has the id of its repository. */
  @On(
    'repository.registered',
    'repository.described',
    'repository.configured',
    'repository.paused',
    'repository.unpaused',
    'repository.removed',
    'base.observed',
    'base.read_changed',
    'base.broken',
    'base.recovered',
    'base.overridden',
    'base.override_ended',
  )
  async onRepository(record: StoredRecord): Promise<void> {
    const { ports, planning, reviewing } = this.lander;
    const { repositoryId, description } = await ports.streams.load(repositories, idOf(record));
    planning.nudge(landingQueueId({ repositoryId, baseBranch: description.defaultBranch }));
    reviewing.nudge(repositoryId);
  }

  @On(
    'epic.opened',
    'epic.redeclared',
    'epic.closed',
    'epic.train_attempt_started',
    'epic.train_ended',
  )
  async onEpic(record: StoredRecord): Promise<void> {
    const { ports, reviewing } = this.lander;
    const { epicId, repositoryId } = await ports.streams.load(epics, idOf(record));
    reviewing.nudge(repositoryId);
    await endUnwantedTrain(ports, epicId);
    await tearDownEndedTrains(ports, epicId);
  }
}
