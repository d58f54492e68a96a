import { Body, Controller, Get, Inject, Post } from '@nestjs/common';
import { ParkedEventView, ReplayParkedRequest, ReplayParkedView } from '@syrus/contracts';
import { Refusal } from '@syrus/domain';
import type { ServicePorts } from '@syrus/projections';
import { refuseNulls, shaped } from '../http/bodies';
import { portsToken } from '../http/ports-token';
import { Operation } from '../openapi/operation';

@Controller('admin/parked')
export class ParkedController {
  constructor(@Inject(portsToken) private readonly ports: ServicePorts) {}

  @Get()
  @Operation({ summary: 'List the events that a service gave up on', returns: [ParkedEventView] })
  async listParked(): Promise<ParkedEventView[]> {
    const events = await this.ports.ledger.parked();
    return events.map((event) => ({ ...event, replayRequested: event.replayRequested ?? false }));
  }

  @Post('replay')
  @Operation({
    summary: 'Have parked events tried again',
    body: ReplayParkedRequest,
    status: 202,
    returns: ReplayParkedView,
  })
  async replayParked(
    @Body(shaped(ReplayParkedRequest)) filter: ReplayParkedRequest,
  ): Promise<ReplayParkedView> {
    refuseNulls(filter);
    if (filter.revision !== undefined && filter.stream === undefined) {
      throw new Refusal('invalid', 'A revision names no event without its stream. Give both.');
    }
    const requested = await this.ports.ledger.requestReplay(filter);
    if (requested === 0 && Object.keys(filter).length > 0) {
      throw new Refusal('not_found', 'No parked event matches. `syrus admin parked` lists them.');
    }
    return { requested };
  }
}
