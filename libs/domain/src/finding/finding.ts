import type { Diagnosis, FindingEvent, FindingRecorded, FindingState } from '@syrus/contracts';
import { type Decider, existing } from '../decider';
import { remedyFor } from '../remedies';
import { recordable } from '../text';

/** How long each attempt at a repair gets to work. After the last, a person is needed. */
export const repairWaitsMs = [1, 5, 20].map((minutes) => minutes * 60_000);

export interface Finding extends FindingRecorded {
  state: FindingState;
  foundAt: string;
  /** When it entered its state, or its latest attempt began. */
  since: string;
  attempts: number;
  /** Attempts since it was last resolved. */
  attemptsSpent: number;
}

export const findings: Decider<Finding, FindingEvent> = {
  category: 'finding',
  version: 1,
  evolve(state, event) {
    const since = event.time;
    if (event.type === 'finding.recorded') {
      const counts = { attempts: 0, attemptsSpent: 0 };
      return { ...event.data, ...counts, state: 'repairing', foundAt: since, since };
    }
    const finding = { ...existing(state, event), since };
    switch (event.type) {
      case 'finding.repair_started': {
        const attemptsSpent = finding.attemptsSpent + 1;
        return { ...finding, state: 'repairing', attempts: event.data.attempt, attemptsSpent };
      }
      case 'finding.resolved':
        return { ...finding, state: 'resolved', attemptsSpent: 0 };
      case 'finding.escalated':
        return { ...finding, state: 'escalated' };
    }
  },
};

/** Whatever the budget says, as when an operator asks. */
export function startRepair(finding: Finding | undefined, diagnosis: Diagnosis): FindingEvent[] {
  const attempt = (finding?.attempts ?? 0) + 1;
  const started: FindingEvent = { type: 'finding.repair_started', data: { attempt } };
  if (finding) return [started];
  const problem = recordable(diagnosis.problem);
  const data = { ...diagnosis, problem, remedy: remedyFor(problem.code) };
  return [{ type: 'finding.recorded', data }, started];
}

/** What follows from seeing the state, for the first time or still. */
export function pursueFinding(
  finding: Finding | undefined,
  diagnosis: Diagnosis,
  now: Date,
): FindingEvent[] {
  if (!finding || finding.state === 'resolved') return startRepair(finding, diagnosis);
  const { state, since, attempts, attemptsSpent } = finding;
  const waitMs = repairWaitsMs[Math.min(attemptsSpent, repairWaitsMs.length) - 1] ?? 0;
  if (state === 'escalated' || now.getTime() - Date.parse(since) < waitMs) return [];
  if (attemptsSpent < repairWaitsMs.length) return startRepair(finding, diagnosis);
  return [{ type: 'finding.escalated', data: { attempt: attempts } }];
}

export function resolveFinding({ state, attempts }: Finding): FindingEvent[] {
  return state === 'resolved' ? [] : [{ type: 'finding.resolved', data: { attempt: attempts } }];
}
