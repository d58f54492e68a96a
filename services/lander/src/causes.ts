import type { Cause, DomainEvent, EventType, Recorded } from '@syrus/contracts';
import { baseBranches, epics, intents, jobs, landingQueues } from '@syrus/domain';
import type { Streams } from '@syrus/event-store';
import { serviceCause } from '@syrus/service-kit';
import { serviceName } from './name';

type Found = Promise<Recorded | undefined>;

/** These report how an attempt's Intent stands. */
const ofProgress: EventType[] = [
  'landing.speculation_progressed',
  'landing.entry_blamed',
  'landing.attempt_set_aside',
  'landing.attempt_went_on',
  'landing.attempt_fell_short',
  'landing.entry_landed',
  'epic.train_attempt_ended',
  'job.merge_released',
];

/** A poll records these after an approval, which stays the reason why the Job is in line. */
const ofRoutine: EventType[] = [
  'job.pull_request_seen',
  'job.head_marked',
  'job.feedback_read',
  'job.command_answered',
];

/**
 * One pass serves many Jobs, and what nudged it may be another's doing. So each event names the one
 * that it follows from.
 */
export function landerCause(streams: Streams, correlationId: string): Cause {
  return {
    ...serviceCause(serviceName, correlationId),
    causationOf: async (event, id) => (await groundOf(streams, event, id))?.id,
  };
}

async function groundOf(streams: Streams, { type, data }: DomainEvent, id: string): Found {
  if (ofProgress.includes(type) && 'attemptId' in data && data.attemptId) {
    return streams.latestEvent(intents, data.attemptId);
  }
  switch (type) {
    case 'landing.entry_set':
      return latestNews(
        streams,
        data.members.map(({ jobId }) => jobId),
        data.hold ? [] : ofRoutine,
      );
    case 'landing.entry_left': {
      const entry = (await streams.find(landingQueues, id))?.entries.find(
        ({ entryId }) => entryId === data.entryId,
      );
      return latestNews(streams, entry?.members.map(({ jobId }) => jobId) ?? []);
    }
    case 'landing.base_moved':
      return streams.latestEvent(
        baseBranches,
        (await streams.load(landingQueues, id)).repositoryId,
      );
    case 'intent.recorded': {
      const { landing, teardown } = data.order;
      if (teardown) return streams.latestEvent(epics, teardown.epicId);
      return latestOfEntry(streams, landing?.queueId, landing?.entryId);
    }
    case 'job.landing_changed':
      return latestOfEntry(streams, data.queueId, data.entryId);
    case 'job.epic_hold_changed':
      return latestNews(streams, [id], ofRoutine);
    case 'epic.train_opened':
      return latestOfEntry(streams, data.queueId, id);
    case 'notification.raised':
      return data.jobId ? latestOfJob(streams, data.jobId) : undefined;
  }
  if (type.startsWith('job.')) return latestOfJob(streams, id);
  if (type.startsWith('epic.')) {
    return latestOfEntry(streams, (await streams.find(epics, id))?.trains.at(-1)?.queueId, id);
  }
  if (type.startsWith('intent.')) {
    const { landing } = (await streams.find(intents, id))?.order ?? {};
    return latestOfEntry(streams, landing?.queueId, landing?.entryId);
  }
  return 'entryId' in data ? latestOfEntry(streams, id, data.entryId) : undefined;
}

/** The last that any of the Jobs heard, other than from the lander itself. */
async function latestNews(streams: Streams, jobIds: string[], besides: EventType[] = []): Found {
  let latest: Recorded | undefined;
  for (const jobId of jobIds) {
    const news = await streams.latestEvent(
      jobs,
      jobId,
      ({ actor, type }) => actor !== `service:${serviceName}` && !besides.includes(type),
    );
    if (news && (!latest || news.time > latest.time)) latest = news;
  }
  return latest;
}

async function latestOfJob(streams: Streams, jobId: string): Found {
  const { landing } = (await streams.find(jobs, jobId)) ?? {};
  return latestOfEntry(streams, landing?.queueId, landing?.entryId);
}

async function latestOfEntry(streams: Streams, queueId?: string, entryId?: string): Found {
  if (!queueId) return undefined;
  return streams.latestEvent(
    landingQueues,
    queueId,
    ({ data }) => 'entryId' in data && data.entryId === entryId,
  );
}
