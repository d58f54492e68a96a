import { Controller, Inject } from '@nestjs/common';
import { type EventType, jobEvents } from '@syrus/contracts';
import type { StoredRecord } from '@syrus/event-store';
import { answering, On } from '@syrus/service-kit';
import { serviceName } from '../name';
import { Announcer } from './announcer';
import { Courier } from './courier';

@Controller()
export class WebhooksController {
  constructor(
    @Inject(Announcer) private readonly announcer: Announcer,
    @Inject(Courier) private readonly courier: Courier,
  ) {}

  @On(
    ...(Object.keys(jobEvents) as EventType[]),
    'intent.unit_blocked',
    'intent.unit_queued',
    'intent.unit_interrupted',
  )
  async onMoved(record: StoredRecord): Promise<void> {
    const { event, cause } = answering(serviceName, record);
    await this.announcer.review(event, cause);
  }

  @On('alert.raised', 'job.closed', 'budget.reached', 'repository.poll_changed')
  async onOccasion(record: StoredRecord): Promise<void> {
    const { event, cause } = answering(serviceName, record);
    if (await this.announcer.announce(event, cause)) this.courier.nudge();
  }
}
