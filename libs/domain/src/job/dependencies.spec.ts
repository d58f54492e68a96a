import fc from 'fast-check';
import { given, seeded } from '../story.fixture';
import { newJob } from '../samples.fixture';
import {
  cycleOf,
  inDependencyOrder,
  observeDependency,
  parentIdsOf,
  setDependencies,
} from './dependencies';
import { type Job, jobs } from './job';
import { implemented, merged, queued } from './job.fixture';
import { openJob } from './lifecycle';
import { footingOf } from './stack';

const on = (...numbers: number[]) =>
  numbers.map((number) => ({ jobId: `${number}`, repositoryId: 'app' }));
const at = (hour: number) => `2030-01-01T0${hour}:00:00Z`;
const numbered = (state: Job, number: number, more: Partial<Job> = {}): Job => ({
  ...state,
  jobId: `${number}`,
  number,
  ...more,
});
const inReview = (number: number, more?: Partial<Job>) =>
  numbered(implemented.state, number, { startedAt: at(5), ...more });
const done = (number: number, hour: number, more?: Partial<Job>) =>
  numbered(merged.state, number, { startedAt: at(1), mergedAt: at(hour), ...more });
const ancestryOf = (all: Job[]) => new Map(all.map((job) => [job.jobId, job]));

describe('the base of a Job that depends on JOB-1 and JOB-2', () => {
  const child = numbered(queued.state, 9, { dependencies: on(1, 2) });
  it.each<[string, Job[], string]>([
    ['both merged', [done(1, 2), done(2, 7)], 'main'],
    ['one chain', [inReview(1, { stackedOn: '2' }), inReview(2)], 'on 1'],
    [
      'a chain with a Job between',
      [inReview(1), inReview(3, { stackedOn: '1' }), inReview(2, { stackedOn: '3' })],
      'on 2',
    ],
    ['side by side', [inReview(1), inReview(2)], 'Merge JOB-1 and JOB-2'],
    ['a chain only on paper', [inReview(1), inReview(2, { dependencies: on(1) })], 'No one branch'],
    ['one merged before the other began', [done(1, 4), inReview(2)], 'on 2'],
    ['one merged after the other began', [done(1, 6), inReview(2)], 'Merge JOB-2,'],
    ['one merged from under the other', [done(1, 6), inReview(2, { stackedOn: '1' })], 'on 2'],
    [
      'one merged after the root of the other began',
      [done(1, 4), inReview(2, { stackedOn: '3' }), inReview(3, { startedAt: at(3) })],
      'Merge JOB-2,',
    ],
    [
      'one merged into an unmerged branch',
      [done(1, 2), done(2, 2, { stackedOn: '3' }), inReview(3)],
      'Merge JOB-3,',
    ],
    [
      'one in another repository',
      [done(1, 2), inReview(2, { repositoryId: 'other' })],
      'JOB-2, which is in another repository',
    ],
    [
      'one without a pull request',
      [inReview(1), numbered(queued.state, 2)],
      'JOB-2, which has no pull request',
    ],
    [
      'one cancelled',
      [numbered(queued.state, 1), inReview(2, { closureReason: 'cancelled' })],
      '`syrus job reopen JOB-2`',
    ],
  ])('with %s', (_, others, expected) => {
    const { parent, hold } = footingOf(child, ancestryOf(others));
    const found = hold ? `${hold.message} ${hold.fix}` : parent ? `on ${parent.number}` : 'main';
    expect(found).toEqual(
      /^(main|on \d)$/.test(expected) ? expected : expect.stringContaining(expected),
    );
  });
});

it('records at most 50 dependencies, also with the longest names, and nothing twice', () => {
  const many = (length: number) =>
    Array.from({ length }, (_, n) => ({
      issue: { repository: `${'a'.repeat(100)}/${'b'.repeat(100)}`, number: n + 1 },
    }));
  expect(queued.outline((job) => setDependencies(job, many(51)))).toBe('invalid');
  expect(
    queued
      .after((job) => setDependencies(job, many(50)))
      .when((job) => setDependencies(job, many(50))),
  ).toEqual([]);
  expect(merged.outline((job) => setDependencies(job, many(1)))).toBe('conflict');
});

it('does not bring back a dependency that was dropped during a read', () => {
  const issue = { repository: 'maintainer/app', number: 3 };
  const observe = (job: Job) => observeDependency(job, { issue, seen: { state: 'open' } });
  const waiting = given(jobs, (none) => openJob(none, { ...newJob, dependencies: [{ issue }] }));
  expect(waiting.after(observe).state.dependencies).toEqual([{ issue, seen: { state: 'open' } }]);
  expect(waiting.after(observe).when(observe)).toEqual([]);
  expect(waiting.after((job) => setDependencies(job, [])).when(observe)).toEqual([]);
});

it('finds a cycle exactly where there is one, and otherwise orders parents first', () => {
  const graphs = fc.array(fc.uniqueArray(fc.nat(9), { maxLength: 2 }), { maxLength: 8 });
  fc.assert(
    fc.property(graphs, (parents) => {
      const all = parents.map((numbers, number) =>
        numbered(queued.state, number, { dependencies: on(...numbers) }),
      );
      const leads = (from: number, to: number, steps: number): boolean =>
        steps > 0 &&
        (parents[from] ?? []).some((next) => next === to || leads(next, to, steps - 1));
      const cycles = all.map((job) => cycleOf(job, ancestryOf(all)));
      for (const job of all) {
        const cycle = cycles[job.number];
        expect(cycle !== undefined).toBe(leads(job.number, job.number, all.length));
        const way = cycle ? [job, ...cycle, job] : [];
        way
          .slice(1)
          .forEach(({ jobId }, place) => expect(parentIdsOf(way[place]!)).toContain(jobId));
      }

      const order = inDependencyOrder(all).map(({ number }) => number);
      expect(order.toSorted()).toEqual(all.map(({ number }) => number));
      if (cycles.some(Boolean)) return;
      order.forEach((number, place) =>
        parents[number]!.forEach((parent) => expect(order.indexOf(parent)).toBeLessThan(place)),
      );
    }),
    seeded,
  );
});
