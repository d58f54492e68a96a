import type { JobEvent } from '@syrus/contracts';
import fc from 'fast-check';
import { approves, inReview, pushes } from '../approval/approval.fixture';
import { type Decision, Refusal } from '../decider';
import { type Job, jobs } from '../job/job';
import { failed, merged, queued } from '../job/job.fixture';
import { type Epic, issueEpicId } from './epic';
import { type EpicMarker, followMarker, joinEpic, leaveEpic } from './membership';
import { childrenOf, epicHoldOf, epicWaits } from './readiness';

const { repositoryId, createdAt } = queued.state;
const epicOf = (number: number): Epic => ({
  epicId: issueEpicId(repositoryId, number),
  number,
  repositoryId,
  title: 'Checkout',
  createdAt,
  trains: [],
});
const epic = epicOf(1);
const approved = inReview.after(approves('admin'));

const apply = (job: Job, decision: Decision<JobEvent>) =>
  decision instanceof Refusal
    ? job
    : decision.reduce((state, event) => jobs.evolve(state, { ...event, time: createdAt }), job);

function child({ state }: { state: Job }, number: number, parent?: number): Job {
  const dependencies = parent ? [{ jobId: `job${parent}` }] : [];
  const membership = { epicId: epic.epicId, by: 'marker' as const, issueNumber: 1 };
  return { ...state, jobId: `job${number}`, number, dependencies, epic: membership };
}
const reasons = (of: Epic | undefined, children: Job[]) =>
  epicWaits(of, children).map(({ reason }) => reason);

it('puts children after their parents, and otherwise by age', () => {
  const all = [child(queued, 4), child(queued, 3), child(queued, 2), child(queued, 1, 3)];
  const ordered = childrenOf(epic.epicId, [...all, queued.state]);
  expect(ordered.map(({ number }) => number)).toEqual([3, 1, 2, 4]);
});

it('names each open child that is not approved', () => {
  const stories = [approved, merged, queued, failed, inReview, approved.after(pushes('b'))];
  const children = stories.map((story, index) => child(story, index + 1));
  expect(epicWaits(epic, children).map(({ message }) => message)).toEqual([
    'JOB-3 has no pull request yet.',
    'JOB-4 has failed.',
    'JOB-5 awaits approval.',
    'JOB-6 awaits approval.',
  ]);
  expect(epicWaits(epic, children.slice(0, 2))).toEqual([]);
});

it('is not ready while it is undeclared, closed or empty, or a marker is in doubt', () => {
  const job = child(approved, 1);
  expect(reasons(undefined, [job])).toEqual(['undeclared']);
  expect(reasons({ ...epic, closedAt: createdAt }, [job])).toEqual(['closed']);
  expect(reasons(epic, [child(merged, 1)])).toEqual(['no_children']);
  const doubted = apply(job, followMarker(job, { kind: 'unreadable', fault: 'It is empty.' }));
  expect(reasons(epic, childrenOf(epic.epicId, [doubted]))).toEqual(['marker']);
  expect(reasons(epic, [apply(doubted, joinEpic(doubted, epic, false))])).toEqual([]);
});

it("keeps a merged Job's Epic", () => {
  const job = child(merged, 1);
  expect(leaveEpic(job)).toBeInstanceOf(Refusal);
  expect(joinEpic(job, epicOf(2), true)).toBeInstanceOf(Refusal);
  expect(followMarker(job, { kind: 'none' })).toEqual([]);
});

it('frees a Job only when the marker that bound it is gone, and repeats nothing', () => {
  const marker = fc.constantFrom<EpicMarker>(
    { kind: 'none' },
    { kind: 'declares', title: 'Own' },
    { kind: 'joins', issueNumber: 1 },
    { kind: 'joins', issueNumber: 2 },
    { kind: 'unreadable', fault: 'It is empty.' },
  );
  const addition = fc.record({ number: fc.constantFrom(1, 2), mayMove: fc.boolean() });
  fc.assert(
    fc.property(fc.array(fc.oneof(marker, addition), { maxLength: 12 }), (commands) => {
      let job = queued.state;
      for (const command of commands) {
        const run = (state: Job) =>
          'kind' in command
            ? followMarker(state, command)
            : joinEpic(state, epicOf(command.number), command.mayMove);
        const before = job.epic;
        job = apply(job, run(job));
        const frees = 'kind' in command && command.kind === 'none' && before?.by !== 'operator';
        expect(job.epic === undefined).toBe(frees);
        const stays = 'kind' in command ? command.kind === 'unreadable' : !command.mayMove;
        if (stays && before) expect(job.epic?.epicId).toBe(before.epicId);
        expect(apply(job, run(job))).toBe(job);
      }
    }),
    { seed: 2030, numRuns: 200 },
  );
});

it('lands without a child that a person closed, but waits on one that Syrus gave up on', () => {
  const closedAs = (closureReason: Job['closureReason']) => [
    child(approved, 1),
    { ...child(failed, 2), closureReason },
  ];
  expect(epicWaits(epic, closedAs('cancelled'))).toEqual([]);
  expect(epicWaits(epic, closedAs('too_many_failures'))).toEqual([
    { reason: 'child', job: 'JOB-2', message: expect.stringContaining('syrus epic remove JOB-2') },
  ]);
});

it('holds an approved child only for what no open Job will mend', () => {
  const [first, other] = [child(approved, 1), child(failed, 2)];
  const givenUp: Job = { ...other, closureReason: 'too_many_failures' };
  const closed = { ...epic, closedAt: createdAt };
  expect(epicHoldOf(first, epic, [first, other])).toBeUndefined();
  expect(epicHoldOf(other, closed, [first, other])).toBeUndefined();
  expect(epicHoldOf(first, epic, [first, givenUp])?.fix).toContain('syrus job reopen JOB-2');
  expect(epicHoldOf(first, closed, [first])?.message).toBe('JOB-1 is in EPIC-1, which is closed.');
  expect(epicHoldOf(first, undefined, [first])?.message).toBe('JOB-1 joins #1, which is no Epic.');
});

it('lets no Job join or leave once its merge is under way', () => {
  const merging = { attemptId: 'attempt', headSha: approved.state.headSha! };
  expect(leaveEpic({ ...child(approved, 1), merging })).toBeInstanceOf(Refusal);
  expect(joinEpic({ ...approved.state, merging }, epic, false)).toBeInstanceOf(Refusal);
});
