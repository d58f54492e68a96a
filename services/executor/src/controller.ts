import { Controller, Inject } from '@nestjs/common';
import { EventPattern } from '@nestjs/microservices';
import { type EventType, subjects } from '@syrus/contracts';
import { parseStreamName } from '@syrus/domain';
import type { StoredRecord } from '@syrus/event-store';
import type { Ports } from '@syrus/service-kit';

export const portsToken = 'ports';

/** An event reaches one replica, which may have no free slot and not hold the Run. It tells all. */
@Controller()
export class ExecutorController {
  constructor(@Inject(portsToken) private readonly ports: Ports) {}

  @EventPattern('run.queued' satisfies EventType)
  onRunQueued(): void {
    this.ports.broadcast.publish(subjects.runsQueued);
  }

  @EventPattern('workflow.stop_requested' satisfies EventType)
  onStopRequested(): void {
    this.ports.broadcast.publish(subjects.stopRequested);
  }

  @EventPattern('workflow.ended' satisfies EventType)
  onWorkflowEnded(record: StoredRecord): void {
    this.ports.broadcast.publish(subjects.workflowEnded, parseStreamName(record.stream).id);
  }
}
