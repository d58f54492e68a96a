import type { Diagnosis } from '@syrus/contracts';
import { holdsGrant } from '../intent/intent';
import { sharesLock } from '../pool';
import { settingsOf } from '../repository';
import { isActive } from '../workflow/workflow';
import { diagnosisOf, type Fault, type Situation } from './situation';

/** Wanted work lacks its Intent, a granted Unit its admission, or an admitted one its Run. */
export function missedStarts(situation: Situation): Diagnosis[] {
  const { intentId, job, intent, pool, workflow } = situation;
  const found = (fault: Omit<Fault, 'code'>): Diagnosis[] => [
    diagnosisOf('unstarted-workflow', situation, { code: 'start_missed', ...fault }),
  ];
  if (job.work[0]?.intentId === intentId && !job.work[0].withdrawn && !intent) {
    return found({ message: 'The Job wants work that has no Intent.', repair: 'sync_job' });
  }
  const revival = unheardRevival(situation);
  if (revival) {
    const message = 'The Job wants a failed Step repeated, and its Intent has not heard.';
    return found({ message, repair: 'sync_job', occasion: revival });
  }
  const unit = intent?.unit;
  if (unit?.state === 'waiting' && pool?.grants.some(({ grantId }) => grantId === unit.grantId)) {
    const message = 'Its Unit was granted a slot, and never admitted.';
    return found({ message, repair: 'sync_intent', grantId: unit.grantId });
  }
  if (unit?.state === 'running' && (workflow?.attempt ?? 0) < unit.attempt) {
    const message = 'Its Unit was admitted, and has no Run.';
    return found({ message, repair: 'sync_intent', occasion: unit.attempt });
  }
  return [];
}

export function unheardRevival({ intentId, job, intent }: Situation): number | undefined {
  const revival = job.work.find((work) => work.intentId === intentId)?.revival;
  return revival && revival > (intent?.revival ?? 0) ? revival : undefined;
}

/** A Workflow has ended and its Unit has not heard, or an Intent has and its Job has not. */
export function missedEndings(situation: Situation): Diagnosis[] {
  const { intentId, job, intent, workflow } = situation;
  const found = (fault: Omit<Fault, 'code'>): Diagnosis[] => [
    diagnosisOf('terminal-workflow', situation, { code: 'ending_missed', ...fault }),
  ];
  const unit = intent?.unit;
  if (unit?.state === 'running' && workflow?.ending && workflow.attempt === unit.attempt) {
    const message = `Its Workflow has ended (${workflow.state}), and its Unit counts as running.`;
    return found({ message, repair: 'settle_unit', occasion: unit.attempt });
  }
  const isAwaited = job.work.some((work) => work.intentId === intentId);
  if (intent?.ending && isAwaited && !unheardRevival(situation)) {
    const message = `Its work has ended (${intent.ending.outcome}), and the Job still waits for it.`;
    return found({ message, repair: 'sync_intent', occasion: intent.revival });
  }
  return [];
}

export function leakedGrants(situation: Situation): Diagnosis[] {
  const { intent, pool, workflow } = situation;
  // Whatever its Unit says, a lock stays for as long as a Run may be at work under it.
  if (!intent || (intent.ending && workflow && isActive(workflow))) return [];
  return (pool?.grants ?? [])
    .filter(({ intentId, grantId }) => intentId === intent.intentId && !holdsGrant(intent, grantId))
    .map(({ grantId }) =>
      diagnosisOf('terminal-workflow', situation, {
        code: 'grant_leaked',
        message: 'A slot and its locks are held for an attempt that is over.',
        repair: 'release_grant',
        grantId,
      }),
    );
}

/** Work goes on that its Job has withdrawn, as a Job does when it closes. */
export function missedCancellations(situation: Situation): Diagnosis[] {
  const { intentId, job, intent, workflow } = situation;
  const found = (fault: Omit<Fault, 'code'>): Diagnosis[] => [
    diagnosisOf('closed-job', situation, { code: 'cancellation_missed', ...fault }),
  ];
  const isWithdrawn = job.work.some((work) => work.intentId === intentId && work.withdrawn);
  const isCancelled = Boolean(intent?.ending) || intent?.cancelRequested;
  if (isWithdrawn && !isCancelled) {
    const message = 'The Job has withdrawn work that was never cancelled.';
    return found({ message, repair: 'sync_job' });
  }
  if (isCancelled && workflow && isActive(workflow)) {
    const message = 'Its work is no longer wanted, and its Workflow is still active.';
    return found({ message, repair: 'cancel_workflow', occasion: workflow.attempt });
  }
  return [];
}

/** A Unit's next attempt is overdue, or nothing stands between it and a free slot. */
export function needlessWaits(situation: Situation, now: Date): Diagnosis[] {
  const { intent, pool, repository } = situation;
  const unit = intent?.unit;
  if (!intent || !unit) return [];
  const found = (fault: Omit<Fault, 'code'>): Diagnosis[] => [
    diagnosisOf('eligible-work', situation, { code: 'wait_over', grantId: unit.grantId, ...fault }),
  ];
  const dueAt = unit.interruption?.dueAt;
  if (unit.state === 'deferred' && dueAt && new Date(dueAt) <= now) {
    return found({ message: `Its next attempt was due at ${dueAt}.`, repair: 'wake_unit' });
  }
  const grants = pool?.grants ?? [];
  const hasRoom = grants.length < settingsOf(repository).max_concurrent_workflows && !pool?.hold;
  const clashes = grants.some((held) => held.grantId === unit.grantId || sharesLock(held, intent));
  if (unit.state !== 'waiting' || !hasRoom || clashes) return [];
  return found({ message: 'Its Unit waits beside a free slot.', repair: 'fill_slots' });
}

/** Every disagreement that the streams alone can show. Work in flight shows some for a moment. */
export function driftOf(situation: Situation, now: Date): Diagnosis[] {
  return [missedStarts, missedEndings, leakedGrants, missedCancellations, needlessWaits].flatMap(
    (diagnose) => diagnose(situation, now),
  );
}
