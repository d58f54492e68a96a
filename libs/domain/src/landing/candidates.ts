import {
  type Hold,
  type LandingQueueOpened,
  priorities,
  type Priority,
  type QueueEntry,
} from '@syrus/contracts';
import { isApproved } from '../approval/judgement';
import { type Epic, epicName } from '../epic/epic';
import { childrenOf, epicHoldOf, epicWaits } from '../epic/readiness';
import { maxTrainMembers } from '../epic/train-members';
import { jobName } from '../ids';
import type { Ancestry } from '../job/dependencies';
import { isOpen, type Job } from '../job/job';
import { hasLanded, type Standing, standingsOf } from '../job/stack';
import { baseRepositoryOf, isStaging } from '../job/target';
import { rankOf } from '../priority';
import { type Repository, settingsOf } from '../repository';
import { landingQueueId } from './queue';

/** What should be in a landing queue. Its entry's hold is only what its dependencies have against it. */
export interface Candidate {
  place: LandingQueueOpened;
  entry: QueueEntry;
  /** Those of `entry.members`. */
  jobs: Job[];
}

export interface Field {
  repository: Repository;
  /** Every approved Job, and every child of the Epics that have one. */
  jobs: Job[];
  epics: Epic[];
  ancestry: Ancestry;
}

function landingPlaceOf(repository: Repository, job: Job): LandingQueueOpened {
  const { defaultBranch: baseBranch } = baseRepositoryOf(repository, job);
  return { repositoryId: repository.repositoryId, baseBranch, targetId: job.target?.externalId };
}

function landsBySyrus(repository: Repository): boolean {
  return !repository.removed && settingsOf(repository).auto_merge;
}

/** By Job id. */
export function epicHolds({ repository, jobs, epics }: Field): Map<string, Hold | undefined> {
  const holds = new Map<string, Hold | undefined>();
  if (!landsBySyrus(repository)) return holds;
  for (const epicId of new Set(jobs.flatMap(({ epic }) => epic?.epicId ?? []))) {
    const epic = epics.find((each) => each.epicId === epicId);
    const children = childrenOf(epicId, jobs);
    for (const job of children) holds.set(job.jobId, epicHoldOf(job, epic, children));
  }
  return holds;
}

/** Oldest first. */
export function landingCandidates({ repository, jobs, epics, ancestry }: Field): Candidate[] {
  if (!landsBySyrus(repository)) return [];
  const alone = jobs
    .filter((job) => !job.epic && isApproved(job) && !isStaging(job))
    .flatMap((job) => candidateOf(repository, [job]));
  const together = epics.flatMap((epic) => {
    const children = childrenOf(epic.epicId, jobs);
    const open = children.filter(isOpen);
    const isReady = epicWaits(epic, children).length === 0 && !open.some(isStaging);
    return isReady ? candidateOf(repository, open, epic) : [];
  });
  const age = ({ jobs: members }: Candidate): number =>
    Math.min(...members.map(({ number }) => number));
  const all = [...alone, ...together].sort((left, right) => age(left) - age(right));
  const byJob = new Map(all.flatMap((each) => each.jobs.map(({ jobId }) => [jobId, each])));
  const linked = all.map((candidate) => withDependencies(candidate, byJob, ancestry));
  const afterOf = new Map(linked.map(({ entry }) => [entry.entryId, entry.after]));
  // Any other hold of such an entry would promise an end that never comes.
  return linked.map((each) =>
    isInCircle(each.entry, afterOf) ? { ...each, entry: { ...each.entry, hold: circular } } : each,
  );
}

function candidateOf(repository: Repository, all: Job[], epic?: Epic): Candidate[] {
  const jobs = all.slice(0, maxTrainMembers);
  const [first] = jobs;
  if (!first) return [];
  const members = jobs.map(({ jobId, headSha = '' }) => ({ jobId, headSha }));
  const priority = priorities[Math.min(...jobs.map(rankOf))] as Priority;
  const entry: QueueEntry = epic
    ? { entryId: epic.epicId, kind: 'epic', members, priority, after: [] }
    : { entryId: first.jobId, kind: 'job', members, priority, after: [] };
  const candidate = { place: landingPlaceOf(repository, first), entry, jobs };
  return [held(candidate, epic && unfitForTrain(repository, epic, all))];
}

function unfitForTrain(repository: Repository, epic: Epic, children: Job[]): Hold | undefined {
  const fix = 'Take some out with `syrus epic remove JOB`.';
  if (children.length > maxTrainMembers) {
    const message = `${epicName(epic)} has more than ${maxTrainMembers} open Jobs, which is the limit of a train.`;
    return { reason: 'landing', message, fix, needsPerson: true };
  }
  const queueIds = new Set(children.map((job) => landingQueueId(landingPlaceOf(repository, job))));
  const message = `The Jobs of ${epicName(epic)} are not all for the same repository.`;
  return queueIds.size > 1 ? { reason: 'landing', message, fix, needsPerson: true } : undefined;
}

function held(candidate: Candidate, hold: Hold | undefined): Candidate {
  return { ...candidate, entry: { ...candidate.entry, hold: candidate.entry.hold ?? hold } };
}

function withDependencies(
  candidate: Candidate,
  byJob: Map<string, Candidate>,
  ancestry: Ancestry,
): Candidate {
  const after = new Set<string>();
  let hold: Hold | undefined;
  for (const job of candidate.jobs) {
    for (const standing of standingsOf(job, ancestry)) {
      const ahead = byJob.get(standing.parent?.jobId ?? '');
      if (ahead === candidate || hasLanded(standing, ancestry)) continue;
      const isInLine = ahead && landingQueueId(ahead.place) === landingQueueId(candidate.place);
      if (isInLine) after.add(ahead.entry.entryId);
      else if (!hold?.needsPerson)
        hold = isLost(standing) ? lacking(job, standing) : (hold ?? awaiting(job, standing.name));
    }
    const below = byJob.get(job.stackedOn ?? '');
    if (!job.stackedOn || below === candidate) continue;
    if (below) after.add(below.entry.entryId);
    hold ??= stacked(job, ancestry.get(job.stackedOn));
  }
  return held({ ...candidate, entry: { ...candidate.entry, after: [...after].sort() } }, hold);
}

function awaiting(job: Job, parentName: string): Hold {
  const name = jobName(job);
  return {
    reason: 'dependency',
    message: `${name} depends on ${parentName}, which has not landed and is not in this queue.`,
    fix: `See that it lands, or drop it with \`syrus job depend ${name} --drop ${parentName}\`.`,
  };
}

function isLost({ state }: Standing): boolean {
  return state === 'abandoned' || state === 'missing';
}

function lacking(job: Job, { name }: Standing): Hold {
  return { ...awaiting(job, name), needsPerson: true };
}

function stacked(job: Job, parent: Job | undefined): Hold {
  const name = jobName(job);
  return {
    reason: 'dependency',
    message: `${name} is built on the branch of ${parent ? jobName(parent) : 'another Job'}.`,
    fix: `It is rebased and retargeted when that has merged. If it has, run \`syrus job rebase ${name}\`.`,
  };
}

const circular: Hold = {
  reason: 'dependency',
  message: 'It waits for an entry that waits for it, since an Epic lands as a whole.',
  fix: 'Put the Jobs that depend on each other into one Epic, with `syrus epic add`.',
  needsPerson: true,
};

function isInCircle({ entryId, after }: QueueEntry, afterOf: Map<string, string[]>): boolean {
  const reached = new Set(after);
  for (const id of reached) for (const next of afterOf.get(id) ?? []) reached.add(next);
  return reached.has(entryId);
}
