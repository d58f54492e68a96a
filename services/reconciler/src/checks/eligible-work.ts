import type { Diagnosis } from '@syrus/contracts';
import {
  diagnosisOf,
  type Intent,
  isSameHold,
  needlessWaits,
  settingsOf,
  type Situation,
} from '@syrus/domain';
import {
  hasFailedUpstream,
  holdOf,
  loadSituation,
  type ReadModels,
  reviewUnit,
  type ServicePorts,
} from '@syrus/projections';
import { serviceCause } from '@syrus/service-kit';
import { eachApart } from '../each-apart';
import { type Check, driftCheck } from './check';

const waits = driftCheck(async (readModels, now) => {
  const nominees = [...(await readModels.intents.dueBy(now)), ...(await firstInLine(readModels))];
  return readModels.situations.ofIntents(nominees.map(({ intentId }) => intentId));
}, needlessWaits);

/** A Unit that could go on: its back-off is over, a slot is free, or no gate holds it any more. */
export const eligibleWork: Check = {
  detect: (ports) => waits.detect(ports),

  async recheck(ports, diagnosis) {
    const { repair } = diagnosis;
    if (repair !== 'review_unit' && repair !== 'drop_retry') return waits.recheck(ports, diagnosis);
    const { intent } = await loadSituation(ports, diagnosis);
    const isBlocked =
      intent?.unit?.state === 'blocked' && intent.unit.grantId === diagnosis.grantId;
    if (!isBlocked) return false;
    if (repair === 'drop_retry') return hasFailedUpstream(ports, intent);
    return !(await holdOf(ports, intent));
  },
};

/** One for each repository, since one round of admission serves all of its Units. */
async function firstInLine({ repositories, pools, intents }: ReadModels): Promise<Intent[]> {
  const inUse = await pools.inUse();
  const first: Intent[] = [];
  for (const repository of await repositories.registered()) {
    const { grants = [], hold } = inUse.get(repository.repositoryId) ?? {};
    const slots = settingsOf(repository).max_concurrent_workflows;
    if (hold || grants.length >= slots) continue;
    const held = new Set(grants.flatMap(({ locks }) => locks));
    const waiting = await intents.waiting(repository.repositoryId, 2 * slots);
    const next = waiting.find(({ locks }) => !locks.some((lock) => held.has(lock)));
    if (next) first.push(next);
  }
  return first;
}

/** Asks the gates about every blocked Unit. One that is held for a new reason has that recorded. */
export async function detectUnblocked(ports: ServicePorts): Promise<Diagnosis[]> {
  const { intents, situations } = ports.readModels;
  const blocked = await situations.ofIntents(
    (await intents.blocked()).map((each) => each.intentId),
  );
  const found: Diagnosis[] = [];
  await eachApart(ports, blocked, async (situation) => {
    const { intent, job, intentId } = situation;
    if (intent?.unit?.state !== 'blocked') return;
    const hold = await holdOf(ports, intent, situation);
    if (!hold) found.push(unblocked(situation));
    else if (await hasFailedUpstream(ports, intent)) found.push(stranded(situation));
    else if (!isSameHold(hold, intent.unit.hold)) {
      await reviewUnit(ports, intentId, serviceCause('reconciler', job.jobId));
    }
  });
  return found;
}

function unblocked(situation: Situation): Diagnosis {
  const { hold, grantId } = situation.intent?.unit ?? {};
  return diagnosisOf('eligible-work', situation, {
    code: 'wait_over',
    message: `Its Unit is blocked (${hold?.reason}), and no gate holds it any more.`,
    repair: 'review_unit',
    grantId,
  });
}

function stranded(situation: Situation): Diagnosis {
  return diagnosisOf('eligible-work', situation, {
    code: 'ending_missed',
    message: 'Its Unit waits for the base refresh of another Job, and that did not succeed.',
    repair: 'drop_retry',
    grantId: situation.intent?.unit?.grantId,
  });
}
