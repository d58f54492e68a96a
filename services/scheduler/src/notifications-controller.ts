import { Controller, Inject } from '@nestjs/common';
import type { JobPullRequest } from '@syrus/contracts';
import { jobs, notifications, raiseNotification, upstreamClosedNotice } from '@syrus/domain';
import type { StoredRecord } from '@syrus/event-store';
import type { ServicePorts } from '@syrus/projections';
import { answering, On } from '@syrus/service-kit';
import { serviceName } from './name';
import { portsToken } from './ports-token';

@Controller()
export class NotificationsController {
  constructor(@Inject(portsToken) private readonly ports: ServicePorts) {}

  @On('job.pull_request_changed')
  async onPullRequestChanged(record: StoredRecord): Promise<void> {
    const { event, id, cause } = answering(serviceName, record);
    const pull = event.data as JobPullRequest;
    if (!pull.isUpstream || pull.state !== 'closed') return;
    const { streams } = this.ports;
    const notice = upstreamClosedNotice(await streams.load(jobs, id), pull);
    await streams.execute(notifications, notice.notificationId, cause, (known) =>
      raiseNotification(known, notice),
    );
  }
}
