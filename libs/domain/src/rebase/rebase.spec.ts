import type { JobEvent, RunReport } from '@syrus/contracts';
import fc from 'fast-check';
import { Refusal } from '../decider';
import { end, implemented, pull, start } from '../job/job.fixture';
import { type Job, jobs } from '../job/job';
import { closeJob, reopenJob } from '../job/lifecycle';
import { notePush } from '../job/observations';
import { orderFor } from '../job/work';
import { blob, claimant, order, problem } from '../samples.fixture';
import { templates } from '../templates';
import { createWorkflow } from '../workflow/lifecycle';
import { claimRun, declareEffect, endRun } from '../workflow/runs';
import { runsOf, type Workflow, workflows } from '../workflow/workflow';
import { noteRebase } from './pushes';
import {
  maxAutomaticRebases,
  noteConflict,
  rebaseIfNeeded,
  rebaseJob,
  rebaseObstacle,
} from './requests';
import { judgeClosure } from './settlement';

const sha = (number: number) => number.toString(16).padStart(40, '0');
const time = '2026-01-01T00:00:00.000Z';

function after(job: Job, ...commands: ((job: Job) => JobEvent[] | Refusal)[]): Job {
  return commands.reduce((current, command) => {
    const events = command(current);
    if (events instanceof Refusal) throw events;
    return events.reduce((state, event) => jobs.evolve(state, { ...event, time }), current);
  }, job);
}

const published = after(implemented.state, (job) => notePush(job, sha(1)));
const conflict = (base: number) => (job: Job) =>
  noteConflict(job, { headSha: job.headSha!, baseSha: sha(base) });
const consider = (job: Job) => rebaseIfNeeded(job, undefined, []);

it('tries a pair of head and base once, and again when either moves', () => {
  const failure = { problem: problem('conflict_left') };
  const failed = after(published, conflict(100), consider, start, end('failed', failure));
  expect(consider(failed)).toEqual([]);
  expect(failed.failures).toEqual(published.failures);
  expect(consider(after(failed, conflict(101)))).toHaveLength(1);
  expect(consider(after(failed, (job) => notePush(job, sha(2)), conflict(100)))).toHaveLength(1);
});

it('asks again, once the Job is reopened, for a rebase that its closing cancelled', () => {
  const cancel = (job: Job) => closeJob(job, 'cancelled');
  const closed = after(published, conflict(100), consider, cancel, end('cancelled'));
  expect(consider(after(closed, (job) => reopenJob(job, 'operator')))).toHaveLength(1);
});

it('spends exactly its budget, whatever is pushed, until an operator asks', () => {
  const rounds = fc.array(fc.constantFrom('failed', 'pushed'), { minLength: 12, maxLength: 20 });
  fc.assert(
    fc.property(rounds, (outcomes) => {
      let job = published;
      let count = 0;
      for (const [index, outcome] of outcomes.entries()) {
        job = after(job, (it) => notePush(it, sha(10 + index)), conflict(100 + index), consider);
        if (job.work.length === 0) continue;
        count += 1;
        const move = { fromSha: job.headSha!, toSha: sha(200 + index) };
        job =
          outcome === 'failed'
            ? after(job, start, end('failed', { problem: problem('conflict_left') }))
            : after(
                job,
                start,
                (it) => noteRebase(it, move, { baseSha: sha(9) }),
                end('succeeded'),
              );
      }
      expect(count).toBe(maxAutomaticRebases);
      expect(rebaseObstacle(job)?.message).toContain('are used up');
      const asked = after(job, (it) => rebaseJob(it, []), start, end('succeeded'), conflict(300));
      expect(consider(asked)).toHaveLength(1);
    }),
    { seed: 1, numRuns: 20 },
  );
});

it("locks and lists every member, and neither starts from the Job's kept work nor drops it", () => {
  const checkpoint = { commitsBlob: blob('c'), headSha: sha(5) };
  const members = [{ jobId: 'child', branch: 'syrus/direct-2' }];
  const asked = after({ ...published, checkpoint }, (job) => rebaseJob(job, members));
  expect(orderFor(asked, asked.work[0])).toMatchObject({
    trigger: 'stack_rebase',
    jobIds: [asked.jobId, 'child'],
    startFrom: undefined,
  });
  expect(rebaseJob(asked, [])).toBeInstanceOf(Refusal);
  expect(after(asked, start, end('succeeded')).checkpoint).toEqual(checkpoint);
});

it('corrects the reason of a closure only while that pull request stays closed', () => {
  const closed = after(published, pull('closed'));
  const ended = closed.pullRequest!;
  expect(closed.work).toMatchObject([{ trigger: 'pr_settle', withdrawn: false }]);
  const empty = after(closed, (job) => judgeClosure(job, ended, 'no_changes'));
  expect(empty.closureReason).toBe('no_changes');
  const reopened = after(empty, pull('open'));
  expect(reopened.closureReason).toBeUndefined();
  expect(judgeClosure(reopened, ended, 'pr_merged')).toEqual([]);
});

describe('an ungraded push', () => {
  /** A Workflow whose third Step is running, after two that gave these reports. */
  function atThirdStep(trigger: 'rebase' | 'refresh_base', ...reports: RunReport[]): Workflow {
    let workflow: Workflow | undefined;
    const apply = (events: unknown) => {
      for (const event of events as []) {
        workflow = workflows.evolve(workflow, { ...(event as object), time } as never);
      }
    };
    const runId = () => runsOf(workflow!).at(-1)!.id;
    const created = { workflowId: 'w', intentId: 'i', order: { ...order, trigger } };
    apply(createWorkflow(undefined, { ...created, template: templates.rebase }));
    apply(claimRun(workflow!, runId(), claimant));
    for (const report of reports) {
      const outcome = { state: 'succeeded' } as const;
      apply(endRun(workflow!, { runId: runId(), outcome, report, nextClaimant: claimant }));
    }
    return workflow!;
  }
  const isAllowed = (workflow: Workflow, headSha: string, kind = 'push') =>
    Array.isArray(declareEffect(workflow, runsOf(workflow).at(-1)!.id, { kind, headSha } as never));
  const finished = { rebaseBlob: blob('a'), rebasedShas: [sha(1)] };
  const conflicted = { rebaseBlob: blob('b') };

  it('is allowed for a finished rebase', () => {
    expect(isAllowed(atThirdStep('rebase', finished, {}), sha(1))).toBe(true);
    expect(isAllowed(atThirdStep('rebase', conflicted, finished), sha(1))).toBe(true);
  });

  it('is refused for any other commit, Step, trigger or effect, and while conflicts are left', () => {
    expect(isAllowed(atThirdStep('rebase', finished, {}), sha(2))).toBe(false);
    expect(isAllowed(atThirdStep('rebase', finished), sha(1))).toBe(false);
    expect(isAllowed(atThirdStep('refresh_base', finished, {}), sha(1))).toBe(false);
    expect(isAllowed(atThirdStep('rebase', finished, {}), sha(1), 'branch_deletion')).toBe(false);
    expect(isAllowed(atThirdStep('rebase', finished, conflicted), sha(1))).toBe(false);
  });
});
