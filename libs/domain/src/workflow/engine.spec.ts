import type { ProblemCode, Template, TemplateNode } from '@syrus/contracts';
import fc from 'fast-check';
import { stepKinds } from '../step-kinds';
import { claim, lastRun, run, seeded, workflowOf } from '../story.fixture';
import { gradeLoopName, templates } from '../templates';
import { attempt, sequence, step } from '../templates/nodes';
import { historyOf } from './advance';
import { remainingSteps, stepKindsOf } from './engine';
import { resumeWorkflow } from './lifecycle';
import { recordFacts } from './runs';
import { activeStep, isActive, runsOf } from './workflow';

type Flow = ReturnType<typeof workflowOf>;
type Failures = Record<string, (ProblemCode | undefined)[]>;

/** Runs to the end. Each kind of Step meets its listed failures in turn, and then passes. */
function play(start: Flow, failures: Failures = {}) {
  let story = start;
  while (isActive(story.state))
    story = story.after(...run(failures[activeStep(story.state)!.kind]?.shift()));
  const { steps, ending } = story.state;
  return { story, steps, ending: ending!, kinds: steps.map(({ kind }) => kind).join(' ') };
}

const red = (times: number) => Array<ProblemCode>(times).fill('grader_failed');
const initial = workflowOf(templates.initial);

it.each([
  ['initial', 'prepare implement grade summarize test_plan pr_open'],
  ['retry', 'prepare implement grade summarize pr_open'],
  ['refresh_base', 'auto_rebase agent_rebase prepare grade summarize pr_open'],
  ['manual', 'manual'],
] as const)('runs the %s template as %s', (trigger, kinds) => {
  expect(play(workflowOf(templates[trigger]))).toMatchObject({
    kinds,
    ending: { outcome: 'succeeded' },
  });
  expect(Object.keys(stepKinds)).toEqual(
    expect.arrayContaining(stepKindsOf(templates[trigger].root)),
  );
});

describe('the grade loop', () => {
  it('repairs after each red round, and tells the repair which round it was', () => {
    const { kinds, steps } = play(initial, { grade: red(2) });
    expect(kinds).toBe(
      'prepare implement grade implement grade implement grade summarize test_plan pr_open',
    );
    expect(steps.flatMap((each) => each.repairsStepId ?? [])).toEqual([steps[2].id, steps[4].id]);
  });

  it('publishes nothing, and repairs no more, after a red last round', () => {
    expect(play(initial, { grade: red(5) })).toMatchObject({
      kinds: `prepare${' implement grade'.repeat(5)}`,
      ending: {
        outcome: 'failed',
        problem: { code: 'grader_failed' },
        remedy: { action: 'escalate' },
      },
    });
  });

  it("takes the repository's limit", () => {
    const limit = {
      type: 'workflow.loop_limited',
      data: { name: gradeLoopName, maxRounds: 1 },
    } as const;
    const limited = initial.after(
      claim,
      (flow) => recordFacts(flow, lastRun(flow).id, [limit]),
      run()[1],
    );
    expect(play(limited, { grade: red(1) }).kinds).toBe('prepare implement grade');
  });

  it('calls no agent for a fault of the infrastructure', () => {
    expect(play(initial, { grade: ['tool_missing'] }).kinds).toBe('prepare implement grade');
  });

  it.each<[string, Failures]>([
    ['grading', { grade: [...red(2), 'worker_died'] }],
    ['a repair', { grade: red(2), implement: [undefined, undefined, 'worker_died'] }],
  ])('resumes in the middle of %s with no rounds given back', (_, failures) => {
    const resumed = play(initial, failures).story.after((flow) => resumeWorkflow(flow, 2));
    const { kinds, steps, ending } = play(resumed, { grade: red(3) });
    expect(kinds).toBe(`prepare${' implement grade'.repeat(5)}`);
    expect(steps[5].repairsStepId).toBe(steps[4].id);
    expect(ending.outcome).toBe('failed');
  });
});

describe('a typed failure branch', () => {
  it('replaces the rest of the body, and gives its own outcome', () => {
    const { kinds, ending } = play(initial, { implement: ['no_changes'] });
    expect([kinds, ending.outcome]).toEqual(['prepare implement report_no_changes', 'succeeded']);
    const failed = play(initial, {
      implement: ['no_changes'],
      report_no_changes: ['forge_unavailable'],
    });
    expect(failed.ending.remedy).toEqual({ action: 'defer' });
  });

  it('is sought outwards, and without one a person is told', () => {
    const inner = attempt(step('work'), {});
    const outer = sequence(attempt(inner, { no_changes: step('explain') }), step('after'));
    expect(play(workflowOf({ root: outer }), { work: ['no_changes'] }).kinds).toBe(
      'work explain after',
    );
    expect(play(workflowOf({ root: inner }), { work: ['no_changes'] }).ending.remedy).toEqual({
      action: 'escalate',
    });
  });
});

it("prefers a Step's remedy to its template's, and that to the table's", () => {
  const root: TemplateNode = {
    node: 'step',
    kind: 'work',
    remedies: { agent_failed: { action: 'resume' } },
  };
  const remedies = { agent_failed: { action: 'defer' }, git_failed: { action: 'defer' } } as const;
  const actionFor = (code: ProblemCode) =>
    play(workflowOf({ root, remedies }), { work: [code] }).ending.remedy!.action;
  expect((['agent_failed', 'git_failed', 'prepare_failed'] as const).map(actionFor)).toEqual([
    'resume',
    'defer',
    'retry',
  ]);
});

it('foresees the Steps that follow a repair', () => {
  const { state } = initial.after(...run(), ...run(), ...run('grader_failed'));
  const foreseen = remainingSteps(state.template, historyOf(state)).map(({ kind }) => kind);
  expect(foreseen).toEqual(['implement', 'grade', 'summarize', 'test_plan', 'pr_open']);
});

describe('any template, with any outcomes', () => {
  const { node } = fc.letrec<{ node: TemplateNode }>((tie) => ({
    node: fc.oneof(
      { maxDepth: 3 },
      fc.constant(step('work')),
      fc.array(tie('node'), { maxLength: 3 }).map((children) => sequence(...children)),
      fc.record({
        node: fc.constant('loop' as const),
        name: fc.constant('loop'),
        maxRounds: fc.integer({ min: 1, max: 3 }),
        check: tie('node'),
        repair: tie('node'),
      }),
      fc
        .tuple(tie('node'), tie('node'))
        .map(([body, branch]) => attempt(body, { no_changes: branch })),
    ),
  }));

  function mostSteps(part: TemplateNode): number {
    if (part.node === 'step') return 1;
    if (part.node === 'sequence')
      return part.children.reduce((sum, child) => sum + mostSteps(child), 0);
    if (part.node === 'try') return mostSteps(part.body) + mostSteps(part.branches.no_changes!);
    return part.maxRounds * mostSteps(part.check) + (part.maxRounds - 1) * mostSteps(part.repair);
  }

  const outcomes = fc.array(
    fc.constantFrom<(ProblemCode | undefined)[]>(undefined, 'grader_failed', 'no_changes'),
    { minLength: 1 },
  );

  /** The outcomes repeat without end. The worker dies once in each listed Step. */
  function finish(template: Template, codes: (ProblemCode | undefined)[], deaths: number[] = []) {
    let story = workflowOf(template);
    for (let count = 0; isActive(story.state); count++) {
      expect(count).toBeLessThan(mostSteps(template.root));
      if (deaths.includes(count)) {
        story = story.after(...run('worker_died'), (flow) =>
          resumeWorkflow(flow, flow.attempt + 1),
        );
      }
      story = story.after(...run(codes[count % codes.length]));
    }
    return story.state;
  }

  it('ends within its bounds, and runs no Step twice', () => {
    fc.assert(
      fc.property(node, outcomes, (root, codes) => {
        const workflow = finish({ root }, codes);
        expect(runsOf(workflow)).toHaveLength(workflow.steps.length);
        expect([undefined, 'escalate']).toContain(workflow.ending!.remedy?.action);
      }),
      seeded,
    );
  });

  it('takes the same path wherever it is interrupted', () => {
    fc.assert(
      fc.property(node, outcomes, fc.array(fc.nat(6)), (root, codes, deaths) => {
        const [calm, troubled] = [[], deaths].map((each) => {
          const { steps, ending } = finish({ root }, codes, each);
          return [ending, steps.map(({ id, repairsStepId }) => [id, repairsStepId])];
        });
        expect(troubled).toEqual(calm);
      }),
      seeded,
    );
  });
});
