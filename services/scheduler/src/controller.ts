import { Controller, Inject } from '@nestjs/common';
import type { PoolGrant, RunQueued } from '@syrus/contracts';
import type { StoredRecord } from '@syrus/event-store';
import { answering, On } from '@syrus/service-kit';
import { Admission } from './admission';
import { IntentReactor } from './intent-reactor';
import { JobReactor } from './job-reactor';
import { serviceName } from './name';
import { Rounds } from './rounds';
import { Timers } from './timers';

/** An event only says where to look. Reactors act on what they find there. */
@Controller()
export class SchedulerController {
  constructor(
    @Inject(JobReactor) private readonly jobs: JobReactor,
    @Inject(IntentReactor) private readonly intents: IntentReactor,
    @Inject(Admission) private readonly admission: Admission,
    @Inject(Rounds) private readonly rounds: Rounds,
    @Inject(Timers) private readonly timers: Timers,
  ) {}

  @On('job.work_requested', 'job.work_withdrawn', 'job.work_ended')
  onJob(record: StoredRecord): Promise<void> {
    const { id, cause } = answering(serviceName, record);
    return this.jobs.sync(id, cause);
  }

  @On('job.paused', 'job.unpaused', 'job.priority_changed')
  onJobSteered(record: StoredRecord): Promise<void> {
    const { id, cause } = answering(serviceName, record);
    return this.jobs.steer(id, cause);
  }

  @On('repository.paused', 'repository.unpaused')
  onRepositoryPause(record: StoredRecord): Promise<void> {
    const { id, cause } = answering(serviceName, record);
    return this.rounds.afterPauseChange(id, cause);
  }

  @On('instance.paused', 'instance.unpaused')
  onInstancePause(record: StoredRecord): Promise<void> {
    return this.rounds.afterInstancePauseChange(answering(serviceName, record).cause);
  }

  @On(
    'intent.unit_queued',
    'intent.unit_blocked',
    'intent.stop_requested',
    'intent.unit_admitted',
    'intent.unit_interrupted',
    'intent.cancel_requested',
    'intent.ended',
  )
  onIntent(record: StoredRecord): Promise<void> {
    const { id, cause } = answering(serviceName, record);
    return this.intents.sync(id, cause);
  }

  @On('pool.granted')
  onGrant(record: StoredRecord): Promise<void> {
    const { event, cause } = answering(serviceName, record);
    return this.intents.sync((event.data as PoolGrant).intentId, cause);
  }

  /** Any later Run stays with the executor that has the Workflow, unless it fans out. */
  @On('workflow.created', 'workflow.resumed')
  onWorkflowQueued(record: StoredRecord): Promise<void> {
    return this.rounds.afterRunQueued(answering(serviceName, record).cause);
  }

  @On('run.queued')
  async onRunQueued(record: StoredRecord): Promise<void> {
    const { event, cause } = answering(serviceName, record);
    if ((event.data as RunQueued).branch) await this.rounds.afterRunQueued(cause);
  }

  @On('workflow.ended')
  onWorkflowEnded(record: StoredRecord): Promise<void> {
    const { id, cause } = answering(serviceName, record);
    return this.intents.settle(id, cause);
  }

  /** A pool has the id of its repository. */
  @On('pool.released', 'repository.configured')
  onRoom(record: StoredRecord): Promise<void> {
    const { id, cause } = answering(serviceName, record);
    return this.admission.afterRelease(id, cause);
  }

  @On('repository.removed')
  onRepositoryRemoved(record: StoredRecord): Promise<void> {
    const { id, cause } = answering(serviceName, record);
    return this.jobs.cancelAllIfRemoved(id, cause);
  }

  @On(
    'repository.registered',
    'repository.configured',
    'user.forge_credential_set',
    'user.agent_credential_set',
    'user.agent_credential_removed',
  )
  onMended(): Promise<void> {
    return this.timers.wakeMended();
  }

  @On('repository.configured')
  onGatesChanged(record: StoredRecord): Promise<void> {
    return this.timers.reviewBlocked({ repositoryId: answering(serviceName, record).id });
  }
}
