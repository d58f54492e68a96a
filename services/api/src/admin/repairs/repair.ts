import type { Diagnosis, PlanView, RepairName } from '@syrus/contracts';
import { findings, type Job, jobName, jobs, type Situation, startRepair } from '@syrus/domain';
import { applyRepair, loadSituation, type ServicePorts } from '@syrus/projections';
import { type PlanItem, preflightOrApply } from '../../confirmation';
import { userCause } from '../../users/accounts';

/** Planning reads the streams, and changes nothing. */
export interface RepairItem extends PlanItem {
  apply(userId: string): Promise<void>;
}

export interface RepairPlan {
  /** Names the repair and its arguments, in one spelling. */
  request: unknown;
  items: RepairItem[];
}

/** Describes the plan or, given the confirmation of the same plan, carries it out. */
export function proposeRepair(
  ports: ServicePorts,
  plan: RepairPlan,
  userId: string,
  confirmation: string | undefined,
): Promise<PlanView> {
  return preflightOrApply(ports, {
    ...plan,
    confirmation,
    async apply(items) {
      for (const item of items) await item.apply(userId);
      await ports.readModels.catchUp();
    },
  });
}

/** The work that the Job lists, and any that still holds a grant or has a Workflow at work. */
export async function situationsOf(ports: ServicePorts, { jobId }: Job): Promise<Situation[]> {
  const { streams, readModels } = ports;
  await readModels.catchUp();
  const { work } = await streams.load(jobs, jobId);
  const known = [...work, ...(await readModels.workflows.ofJob(jobId))];
  const admitted = (await readModels.situations.admitted()).filter(
    ({ job }) => job.jobId === jobId,
  );
  const situations: Situation[] = [];
  for (const intentId of new Set([...known, ...admitted].map((each) => each.intentId))) {
    situations.push(await loadSituation(ports, { jobId, intentId }));
  }
  return situations;
}

const actions: Record<RepairName, string> = {
  fail_run: 'Fail the Run.',
  cancel_workflow: 'Cancel the Workflow.',
  release_grant: 'Release them.',
  review_unit: 'Queue the Unit.',
  drop_retry: 'Give up its retry.',
  wake_unit: 'Queue it now.',
  sync_job: "Bring its Intents into line with the Job's work.",
  sync_intent: 'Bring the Workflow and the Job into line with the Intent.',
  settle_unit: "Apply the Workflow's outcome.",
  fill_slots: 'Run admission for its repository.',
};

/** It is recorded as the reconciler's own findings are, with the operator as its actor. */
export function findingItem(ports: ServicePorts, job: Job, diagnosis: Diagnosis): RepairItem {
  const { findingId, problem, repair } = diagnosis;
  return {
    subject: jobName(job),
    action: `${problem.message} ${actions[repair]}`,
    basis: findingId,
    async apply(userId) {
      const cause = userCause(userId, job.jobId);
      await ports.streams.execute(findings, findingId, cause, (finding) =>
        startRepair(finding, diagnosis),
      );
      await applyRepair(ports, diagnosis, cause);
    },
  };
}
