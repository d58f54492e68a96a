import type { DomainEvent, Recorded } from '@syrus/contracts';
import { type Decider, parseStreamName } from './decider';
import { jobName } from './ids';
import { type Intent, intents } from './intent/intent';
import { hasOpenPullRequest, type Job, jobs } from './job/job';
import { type Pool, pools } from './pool';
import { hasPassedGraders } from './workflow/runs';
import { isActive, isRunning, runsOf, type Workflow, workflows } from './workflow/workflow';

/** The state of each stream, by its id, just before an event. */
interface World {
  job: Map<string, Job>;
  intent: Map<string, Intent>;
  pool: Map<string, Pool>;
  workflow: Map<string, Workflow>;
  /** Each push that a Run declared, as `runId headSha`. */
  declaredPushes: Set<string>;
}

/** Says what is wrong with the event, if anything. `id` is that of its stream. */
type Rule = (world: World, event: Recorded, id: string) => string | false | undefined;

const rules: Rule[] = [
  function oneJobForEachSource(world, { type, data }) {
    if (type !== 'job.opened') return;
    const twin = [...world.job.values()].find(
      ({ number, repositoryId, issue }) =>
        number === data.number ||
        (issue && repositoryId === data.repositoryId && issue.number === data.issue?.number),
    );
    return twin && `${jobName(twin)} has this number or issue already.`;
  },

  function oneOpenPullRequest(world, { type, data }, id) {
    const job = world.job.get(id);
    if (type !== 'job.pull_request_changed' || !job || !hasOpenPullRequest(job)) return;
    return job.pullRequest?.number !== data.number && 'The Job has an open pull request already.';
  },

  function onlyGradedTreesArePublished(world, { type, data }, id) {
    if (type !== 'run.effect_declared' || data.effect.kind === 'comment') return;
    const workflow = world.workflow.get(id);
    const hasPassed = workflow && hasPassedGraders(workflow, data.effect.treeSha);
    return !hasPassed && 'The tree has not passed its graders.';
  },

  function everyPushWasDeclared({ declaredPushes }, { type, data, actor }) {
    if (type !== 'job.branch_pushed') return;
    const isDeclared = declaredPushes.has(`${actor.replace('run:', '')} ${data.headSha}`);
    return !isDeclared && 'No Run declared this push.';
  },

  function slotsAndLocksAreHeldOnce(world, { type, data }, id) {
    if (type !== 'pool.granted') return;
    const { grants = [] } = world.pool.get(id) ?? {};
    const clashes = grants.some(({ locks }) => locks.some((lock) => data.locks.includes(lock)));
    return (clashes || grants.length >= data.slots) && 'The slot or lock is held already.';
  },

  function oneRunOnEachBranch(world, { type }, id) {
    const order = world.workflow.get(id)?.order;
    if (type !== 'run.started' || !order) return;
    const isBusy = [...world.workflow.values()]
      .filter((other) => other.order.repositoryId === order.repositoryId)
      .filter((other) => other.order.branch === order.branch)
      .some((other) => runsOf(other).some(({ state }) => state === 'running'));
    return isBusy && `Another Run is at work on ${order.branch}.`;
  },

  function supersededRunsMoveNothing(world, { type, actor }, id) {
    const workflow = world.workflow.get(id);
    // These follow a Run's own end, in the same append.
    const isSequel = type === 'run.queued' || type === 'run.started' || type === 'workflow.ended';
    if (!workflow || !actor.startsWith('run:') || isSequel) return;
    return !isRunning(workflow, actor.replace('run:', '')) && `${actor} has ended.`;
  },
];

/**
 * Replays a log, and lists what breaks the invariants that a log can show.
 * With `isAtRest`, it also lists what is left over or stuck.
 */
export function brokenInvariants(log: Iterable<Recorded>, isAtRest: boolean): string[] {
  const world: World = {
    job: new Map(),
    intent: new Map(),
    pool: new Map(),
    workflow: new Map(),
    declaredPushes: new Set(),
  };
  const broken: string[] = [];
  for (const event of log) {
    const { category, id } = parseStreamName(event.stream);
    for (const rule of rules) {
      const fault = rule(world, event, id);
      if (fault) broken.push(`${event.type} in ${event.stream} at ${event.revision}: ${fault}`);
    }
    if (category === 'job') fold(jobs, world.job, id, event);
    if (category === 'intent') fold(intents, world.intent, id, event);
    if (category === 'pool') fold(pools, world.pool, id, event);
    if (category === 'workflow') fold(workflows, world.workflow, id, event);
    if (event.type === 'run.effect_declared' && event.data.effect.kind === 'push') {
      world.declaredPushes.add(`${event.data.runId} ${event.data.effect.headSha}`);
    }
  }
  return isAtRest ? [...broken, ...leftovers(world)] : broken;
}

function fold<State, Event extends DomainEvent>(
  decider: Decider<State, Event>,
  states: Map<string, State>,
  id: string,
  event: Recorded,
): void {
  states.set(id, decider.evolve(states.get(id), event as unknown as Recorded<Event>));
}

function leftovers(world: World): string[] {
  const waitsWithReason = ({ work: [first], repositoryId }: Job): boolean => {
    const state = first && world.intent.get(first.intentId)?.unit?.state;
    if (state === 'waiting') return world.pool.get(repositoryId)?.hold !== undefined;
    return !first || state === 'deferred' || state === 'blocked';
  };
  return [
    ...[...world.pool.values()]
      .flatMap(({ grants }) => grants)
      .map(({ grantId }) => `The grant ${grantId} is still held.`),
    ...[...world.workflow.values()]
      .filter(isActive)
      .map(({ workflowId }) => `The Workflow ${workflowId} has not ended.`),
    ...[...world.job.values()]
      .filter((job) => !waitsWithReason(job))
      .map((job) => `${jobName(job)} waits with no reason and no next check.`),
  ];
}
