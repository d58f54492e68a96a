import type {
  Hold,
  IntentEnded,
  IntentEvent,
  IntentRecorded,
  Retry,
  RetryBudget,
  UnitInterrupted,
  UnitStopRequested,
} from '@syrus/contracts';
import { type Decider, existing } from '../decider';

/** One attempt to satisfy an Intent. It holds its pool's grant only while it runs. */
export interface Unit {
  id: string;
  /** `waiting` is for a slot, `blocked` by a gate, and `deferred` until its next attempt. */
  state: 'waiting' | 'blocked' | 'running' | 'deferred' | 'ended';
  /** When it entered that state, or was blocked for another reason. */
  since: string;
  hold?: Hold;
  stop?: UnitStopRequested;
  grantId: string;
  queuedCount: number;
  workflowId?: string;
  /** The attempt of its Workflow that is running, or runs next. */
  attempt: number;
  interruption?: UnitInterrupted;
  /** Deferrals of one Step in a row, which lengthen the wait. */
  deferralCount: number;
  preemptionCount: number;
}

export interface Intent extends IntentRecorded {
  recordedAt: string;
  reprioritisedAt?: string;
  unit?: Unit;
  retriesSpent: Record<RetryBudget, number>;
  cancelRequested: boolean;
  /** The latest with which an operator continued its Unit. */
  retry?: Retry;
  revival?: number;
  ending?: IntentEnded;
}

export const intents: Decider<Intent, IntentEvent> = {
  category: 'intent',
  version: 4,
  evolve(state, event) {
    if (event.type === 'intent.recorded') {
      const retriesSpent = { automatic: 0, worker: 0 };
      return { ...event.data, recordedAt: event.time, retriesSpent, cancelRequested: false };
    }
    const intent = existing(state, event);
    const withUnit = (change: Partial<Unit>): Intent => ({
      ...intent,
      unit: { ...existing(intent.unit, event), ...change },
    });
    switch (event.type) {
      case 'intent.unit_queued': {
        const unit: Unit = {
          attempt: 1,
          deferralCount: 0,
          preemptionCount: 0,
          ...intent.unit,
          id: event.data.unitId,
          state: 'waiting',
          since: event.time,
          hold: undefined,
          grantId: event.data.grantId,
          queuedCount: (intent.unit?.queuedCount ?? 0) + 1,
        };
        return { ...intent, unit };
      }
      case 'intent.unit_blocked': {
        const { hold } = event.data;
        const isNew = hold.reason !== intent.unit?.hold?.reason;
        return withUnit({ state: 'blocked', hold, ...(isNew && { since: event.time }) });
      }
      case 'intent.unit_admitted':
        return withUnit({ state: 'running', since: event.time, workflowId: event.data.workflowId });
      case 'intent.unit_interrupted':
        return interrupted(intent, existing(intent.unit, event), event.data, event.time);
      case 'intent.priority_changed': {
        const order = { ...intent.order, priority: event.data.priority };
        return { ...intent, order, reprioritisedAt: event.time };
      }
      case 'intent.stop_requested':
        return withUnit({ stop: event.data });
      case 'intent.cancel_requested':
        return { ...intent, cancelRequested: true };
      case 'intent.retried': {
        const { retry, revival = intent.revival } = event.data;
        return { ...intent, retry, revival, ending: undefined, cancelRequested: false };
      }
      case 'intent.ended':
        return {
          ...intent,
          ending: event.data,
          unit: intent.unit && {
            ...intent.unit,
            state: 'ended',
            since: event.time,
            hold: undefined,
            stop: undefined,
          },
        };
    }
  },
};

function interrupted(
  intent: Intent,
  unit: Unit,
  interruption: UnitInterrupted,
  since: string,
): Intent {
  const { budget, dueAt, stepId, problem } = interruption;
  return {
    ...intent,
    retriesSpent: budget
      ? { ...intent.retriesSpent, [budget]: intent.retriesSpent[budget] + 1 }
      : intent.retriesSpent,
    unit: {
      ...unit,
      state: dueAt ? 'deferred' : 'running',
      since,
      stop: undefined,
      preemptionCount: unit.preemptionCount + Number(problem.code === 'preempted'),
      attempt: unit.attempt + 1,
      interruption,
      deferralCount: budget ? 0 : deferralsOf(unit, stepId) + Number(dueAt !== undefined),
    },
  };
}

export function deferralsOf(unit: Unit, stepId: string): number {
  return unit.interruption?.stepId === stepId ? unit.deferralCount : 0;
}

/** Any other grant to this Intent is stale, and must be released. */
export function holdsGrant(intent: Intent, grantId: string): boolean {
  const { unit } = intent;
  return unit?.grantId === grantId && (unit.state === 'waiting' || unit.state === 'running');
}
