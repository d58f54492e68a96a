import type { ProblemCode, Recorded, WebhookMessage, WebhookTopic } from '@syrus/contracts';
import {
  type Job,
  jobName,
  jobs,
  parseStreamName,
  pullRepositoryOf,
  repositories,
  type Repository,
  settingOf,
  shorten,
} from '@syrus/domain';
import type { Streams } from '@syrus/event-store';

const maxTitleLength = 300;
/** They end with nobody's help, and would wake people for each hiccup of the forge. */
const outages: ProblemCode[] = ['forge_unavailable', 'forge_rate_limited', 'store_unavailable'];

interface News {
  /** The same after a restore, where the event's own id would not be. */
  key: string;
  data: WebhookMessage['data'];
}

/** It is read only if someone listens. */
export interface Occasion {
  topic: WebhookTopic;
  read(streams: Streams, publicUrl?: string): Promise<News & { repository: Repository }>;
}

export function occasionOf({ type, data, stream, revision }: Recorded): Occasion | undefined {
  const { id } = parseStreamName(stream);
  if (type === 'alert.raised') {
    const { need, message, fix } = data;
    return aboutJob('job.needs_person', id, () => ({
      key: `${id} ${revision} ${need}`,
      data: { need, message, fix },
    }));
  }
  if (type === 'budget.reached') {
    const { jobId, message, fix, ceiling } = data;
    const facts = { message, fix, setting: settingOf(ceiling), limit: ceiling.limit };
    return aboutJob('budget.reached', jobId, () => ({ key: id, data: facts }));
  }
  if (type === 'job.closed' && data.reason === 'pr_merged') {
    return aboutJob('job.landed', id, (job, repository) => {
      const message = `${jobName(job)} has landed in ${pullRepositoryOf(repository, job).fullName}.`;
      return { key: `${id} ${job.pullRequest?.number}`, data: { message } };
    });
  }
  if (type !== 'repository.poll_changed' || !data.problem) return undefined;
  const { code, message, fix } = data.problem;
  if (outages.includes(code)) return undefined;
  return {
    topic: 'repository.needs_person',
    read: async (streams) => ({
      key: `${id} ${revision} ${code}`,
      data: { message, fix },
      repository: await streams.load(repositories, id),
    }),
  };
}

function aboutJob(
  topic: WebhookTopic,
  jobId: string,
  newsOf: (job: Job, repository: Repository) => News,
): Occasion {
  return {
    topic,
    async read(streams, publicUrl) {
      const job = await streams.load(jobs, jobId);
      const repository = await streams.load(repositories, job.repositoryId);
      const { key, data } = newsOf(job, repository);
      return { key, repository, data: { ...data, job: describe(job, publicUrl) } };
    },
  };
}

function describe(job: Job, publicUrl: string | undefined): WebhookMessage['data']['job'] {
  return {
    id: jobName(job),
    title: shorten(job.request.title, maxTitleLength),
    owner: job.ownerId,
    url: publicUrl && `${publicUrl}/jobs/${jobName(job)}`,
    issueUrl: job.issue?.url,
    pullRequestUrl: job.pullRequest?.url,
  };
}
