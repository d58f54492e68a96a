import { Controller, Inject } from '@nestjs/common';
import type { TurnEvent } from '@syrus/contracts';
import { isChat, workflows } from '@syrus/domain';
import type { StoredRecord } from '@syrus/event-store';
import type { ServicePorts } from '@syrus/projections';
import { answering, On } from '@syrus/service-kit';
import { ChatReactor } from './chat-reactor';
import { serviceName } from './name';
import { portsToken } from './ports-token';

@Controller()
export class ChatsController {
  constructor(
    @Inject(portsToken) private readonly ports: ServicePorts,
    @Inject(ChatReactor) private readonly chats: ChatReactor,
  ) {}

  @On('chat.turn_requested', 'chat.turn_ended')
  onTurn(record: StoredRecord): Promise<void> {
    const { event, id, cause } = answering(serviceName, record);
    return this.chats.sync(id, (event.data as TurnEvent).turnId, cause);
  }

  @On('repository.removed', 'user.disabled', 'user.left', 'user.role_changed')
  async onRightsChanged(): Promise<void> {
    await this.ports.readModels.catchUp();
    await this.chats.syncOpenTurns();
  }

  @On('workflow.ended')
  async onWorkflowEnded(record: StoredRecord): Promise<void> {
    const { id, cause } = answering(serviceName, record);
    const { order } = await this.ports.streams.recall(workflows, id);
    if (isChat(order)) await this.chats.sync(order.subject.id, id, cause);
  }
}
