import type { EpicWait, Hold } from '@syrus/contracts';
import { hasFeedbackUnderWay, isApproved } from '../approval/judgement';
import { jobName } from '../ids';
import { inDependencyOrder } from '../job/dependencies';
import { hasOpenPullRequest, isOpen, type Job } from '../job/job';
import { phaseOf } from '../job/phase';
import { type Epic, epicName } from './epic';

/** Those of the Jobs that say that they are in the Epic: parents first, and otherwise by age. */
export function childrenOf(epicId: string, jobs: Job[]): Job[] {
  const children = jobs.filter(({ epic }) => epic?.epicId === epicId);
  return inDependencyOrder(children.sort((left, right) => left.number - right.number));
}

/**
 * Empty exactly if the Epic is open and has an open child, every open child is approved, and Syrus
 * has given up on none.
 * `epic` is `undefined` if the issue that the children name has declared none.
 */
export function epicWaits(epic: Epic | undefined, children: Job[]): EpicWait[] {
  const open = children.filter(isOpen);
  const waits = open.flatMap((job) => doubtAbout(job, epic) ?? waitForApproval(job) ?? []);
  const givenUp = children.filter(wasGivenUp).map(impasseOfGivenUp).map(waitAt);
  if (open.length > 0) return [...waits, ...givenUp];
  return [{ reason: 'no_children', job: null, message: 'It has no open Job.' }];
}

/** No person chose to do without it, so the others must not land as if someone had. */
function wasGivenUp(job: Job): boolean {
  return job.closureReason === 'too_many_failures';
}

/** A wait that no work of any Job will end. */
interface Impasse extends Pick<Hold, 'message' | 'fix'> {
  reason: EpicWait['reason'];
  job: string;
}

function waitAt({ reason, job, message, fix }: Impasse): EpicWait {
  return { reason, job, message: `${message} ${fix}` };
}

function impasseOfGivenUp(job: Job): Impasse {
  const name = jobName(job);
  return {
    reason: 'child',
    job: name,
    message: `${name} was closed for failing too often.`,
    fix: `Run \`syrus job reopen ${name}\`, or \`syrus epic remove ${name}\` to land without it.`,
  };
}

/** What keeps an approved child from landing, where no open Job shows a need that explains it. */
export function epicHoldOf(job: Job, epic: Epic | undefined, children: Job[]): Hold | undefined {
  if (!job.epic || !isApproved(job)) return undefined;
  const givenUp = children.find(wasGivenUp);
  const impasse = impasseOfMember(job, epic) ?? (givenUp && impasseOfGivenUp(givenUp));
  if (!impasse) return undefined;
  return { reason: 'landing', message: impasse.message, fix: impasse.fix, needsPerson: true };
}

/** It had work that a person cancelled, or closed unmerged. */
export function isLeftOut({ closureReason }: Job): boolean {
  return ['cancelled', 'pr_closed', 'issue_closed'].includes(closureReason ?? '');
}

/** Why the Job, though it is not free of an Epic, is no sound member of one either. */
export function doubtAbout(job: Job, epic: Epic | undefined): EpicWait | undefined {
  const impasse = impasseOfMember(job, epic);
  return impasse && waitAt(impasse);
}

function impasseOfMember(job: Job, epic: Epic | undefined): Impasse | undefined {
  if (!job.epic || !isOpen(job)) return undefined;
  const name = jobName(job);
  const { fault, issueNumber } = job.epic;
  const wait = (reason: EpicWait['reason'], message: string, fix: string): Impasse => ({
    reason,
    job: name,
    message,
    fix: `${fix}, or run \`syrus epic remove ${name}\`.`,
  });
  if (fault) {
    const cause = `The Epic of ${name} is in doubt. ${fault}`;
    return wait('marker', cause, 'Correct its issue and label it anew');
  }
  if (!epic) {
    const cause = `${name} joins #${issueNumber}, which is no Epic.`;
    const fix = `Put \`<!-- syrus-epic: Title -->\` in #${issueNumber} and label it`;
    return wait('undeclared', cause, fix);
  }
  if (!epic.closedAt) return undefined;
  const cause = `${name} is in ${epicName(epic)}, which is closed.`;
  return wait('closed', cause, `Move it with \`syrus epic add EPIC ${name} --move\``);
}

function waitForApproval(job: Job): EpicWait | undefined {
  const lack = lackOf(job);
  return lack
    ? { reason: 'child', job: jobName(job), message: `${jobName(job)} ${lack}.` }
    : undefined;
}

function lackOf(job: Job): string | undefined {
  if (phaseOf(job, undefined) === 'failed') return 'has failed';
  if (!hasOpenPullRequest(job)) return 'has no pull request yet';
  if (hasFeedbackUnderWay(job)) return 'is working on feedback';
  return isApproved(job) ? undefined : 'awaits approval';
}
