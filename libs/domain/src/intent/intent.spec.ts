import { type Problem, type ProblemCode, problemCodes } from '@syrus/contracts';
import { problem } from '../samples.fixture';
import { given, now, run, workflowOf } from '../story.fixture';
import { step } from '../templates/nodes';
import { cancelWorkflow } from '../workflow/lifecycle';
import { admitUnit, awaitsMending, wakeUnit, wakeUnitIfDue } from './admission';
import { holdsGrant, type Intent, intents } from './intent';
import { admit, cancel, failure, record, running, settle, waiting } from './intent.fixture';

const fail = (code: ProblemCode, more?: Partial<Problem>) => (intent: Intent) =>
  settle(failure(intent, problem(code, more)))(intent);
const after = (seconds: number) => new Date(now.getTime() + seconds * 1000);
const workflow = workflowOf({ root: step('implement') }, running.state.unit!.workflowId);

/** For each failure in turn: the seconds until the next attempt, or how the Intent ended. */
function waitsAfter(...codes: ProblemCode[]) {
  let story = running;
  return codes.map((code) => {
    story = story.after(wakeUnit, admit, fail(code));
    const { ending, unit } = story.state;
    return (
      ending?.outcome ?? (Date.parse(unit!.interruption!.dueAt ?? now.toISOString()) - +now) / 1000
    );
  });
}

describe('a Unit', () => {
  it('ends its Intent as its Workflow ended', () => {
    expect(running.when(settle(workflow.state))).toEqual([]);
    expect(running.when(settle(workflow.after(...run()).state))).toEqual([
      { type: 'intent.ended', data: { outcome: 'succeeded' } },
    ]);
  });

  it('gives up its grant while deferred, and is admitted again only on a new one', () => {
    const { grantId, workflowId } = running.state.unit!;
    const deferred = running.after(fail('agent_failed'));
    const woken = deferred.after(wakeUnit);
    expect([running, deferred, woken].map(({ state }) => holdsGrant(state, grantId))).toEqual([
      true,
      false,
      false,
    ]);
    expect(woken.when((intent) => admitUnit(intent, grantId))).toEqual([]);
    expect(woken.after(admit).state.unit).toMatchObject({
      state: 'running',
      workflowId,
      attempt: 2,
    });
  });

  it('wakes at its deadline, and not before', () => {
    const deferred = running.after(fail('agent_failed'));
    expect(deferred.when((intent) => wakeUnitIfDue(intent, after(299)))).toEqual([]);
    expect(deferred.outline((intent) => wakeUnitIfDue(intent, after(300)))).toEqual([
      'intent.unit_queued',
    ]);
  });

  it('pays once for a failure that is reported twice', () => {
    const death = settle(failure(running.state, problem('worker_died')));
    expect(running.after(death).when(death)).toEqual([]);
  });

  it("ignores another Unit's Workflow", () => {
    const other = { ...failure(running.state, problem('agent_failed')), workflowId: 'other' };
    expect(running.when(settle(other))).toEqual([]);
  });
});

describe('the Problem table', () => {
  it('backs off on one budget for all automatic retries, and then stops', () => {
    expect(waitsAfter('agent_failed', 'git_failed', 'agent_timed_out', 'prepare_failed')).toEqual([
      300,
      1200,
      3600,
      'failed',
    ]);
  });

  it("retries a dead worker's Run at once, on a budget of its own", () => {
    const died = 'worker_died';
    expect(waitsAfter(died, died, 'agent_failed', died, died)).toEqual([0, 0, 300, 0, 'failed']);
  });

  it('waits out an outage for longer each time, at no cost in retries', () => {
    const waits = waitsAfter(...Array(7).fill('forge_unavailable'), 'agent_failed');
    expect(waits).toEqual([1, 5, 30, 120, 300, 900, 900, 300]);
  });

  it('resumes after any number of clean stops', () => {
    expect(waitsAfter(...Array(5).fill('worker_stopped'), 'agent_failed')).toEqual([
      0, 0, 0, 0, 0, 300,
    ]);
  });

  it('waits for the reset of a usage limit', () => {
    const retryAt = after(7200).toISOString();
    const { state } = running.after(fail('agent_usage_limit', { retryAt }));
    expect(state.unit!.interruption!.dueAt).toBe(retryAt);
    expect(state.retriesSpent).toEqual({ automatic: 0, worker: 0 });
  });

  it('still pauses if the reset has passed', () => {
    const { state } = running.after(
      fail('forge_rate_limited', { retryAt: after(-60).toISOString() }),
    );
    expect(state.unit!.interruption!.dueAt).toBe(after(1).toISOString());
  });

  it.each<ProblemCode>([
    'push_refused',
    'branch_moved',
    'config_invalid',
    'tool_missing',
    'secret_in_change',
    'grader_failed',
  ])('leaves %s to a person', (code) => {
    expect(running.when(fail(code))).toEqual([
      { type: 'intent.ended', data: { outcome: 'failed', problem: problem(code) } },
    ]);
  });

  it('lets no Problem but a clean stop repeat for ever without a pause', () => {
    const spinning = problemCodes.filter((code) => {
      const { state } = running.after(
        ...Array(4)
          .fill([wakeUnit, admit, fail(code)])
          .flat(),
      );
      return state.unit!.state === 'running';
    });
    expect(spinning).toEqual(['worker_stopped']);
  });

  it('counts as blocked only what an operator can mend', () => {
    const blocked = (...args: Parameters<typeof fail>) =>
      awaitsMending(running.after(fail(...args)).state);
    expect(blocked('agent_unauthorized')).toBe(true);
    expect(blocked('agent_failed')).toBe(false);
    expect(blocked('agent_usage_limit', { retryAt: after(60).toISOString() })).toBe(false);
  });
});

describe('cancelling', () => {
  it.each([
    ['is not recorded yet', given(intents)],
    ['waits for a slot', waiting],
    ['is deferred', running.after(fail('agent_failed'))],
  ])('ends for good an Intent that %s', (_, story) => {
    const cancelled = story.after(cancel);
    expect(cancelled.state.ending).toEqual({ outcome: 'cancelled' });
    expect(cancelled.after(record, wakeUnit, admit, cancel).events).toEqual(cancelled.events);
  });

  it('keeps the grant of a running Unit until its Workflow has stopped', () => {
    const asked = running.after(cancel);
    const { grantId } = asked.state.unit!;
    expect(holdsGrant(asked.state, grantId)).toBe(true);
    expect(
      holdsGrant(asked.after(settle(workflow.after(cancelWorkflow).state)).state, grantId),
    ).toBe(false);
  });

  it('prevents the retry of a Workflow that failed meanwhile', () => {
    expect(running.after(cancel, fail('worker_died')).state.ending).toEqual({
      outcome: 'cancelled',
    });
  });
});
