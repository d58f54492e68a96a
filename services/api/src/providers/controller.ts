import { Body, Controller, Get, Inject, Param, Post } from '@nestjs/common';
import {
  type AccountKey,
  type ProviderEvent,
  ProviderOverrideRequest,
  ProviderView,
} from '@syrus/contracts';
import {
  accountId,
  overrideAccount,
  type ProviderAccount,
  providerAccounts,
  recheckAccount,
  Refusal,
} from '@syrus/domain';
import { outlookOf, type ServicePorts } from '@syrus/projections';
import { Caller } from '../http/authentication';
import { shaped } from '../http/bodies';
import { portsToken } from '../http/ports-token';
import { Operation } from '../openapi/operation';
import { userCause } from '../users/accounts';
import { providerViews, viewsNamed } from './view';

const accounts = [ProviderView] as [typeof ProviderView];

@Controller('providers')
export class ProvidersController {
  constructor(@Inject(portsToken) private readonly ports: ServicePorts) {}

  @Get()
  @Operation({
    summary: "List providers' accounts, and what Runs showed of them",
    returns: accounts,
  })
  listProviders(): Promise<ProviderView[]> {
    return providerViews(this.ports);
  }

  @Get(':provider')
  @Operation({ summary: "Show one account, or a provider's accounts in use", returns: accounts })
  async showProvider(@Param('provider') name: string): Promise<ProviderView[]> {
    return viewsNamed(await providerViews(this.ports), name);
  }

  @Post(':provider/recheck')
  @Operation({ summary: 'Drop what is known, so that the next Run finds out', returns: accounts })
  recheckProvider(@Caller() by: string, @Param('provider') name: string): Promise<ProviderView[]> {
    return this.change(by, name, (known, key) => recheckAccount(known, key, by));
  }

  @Post(':provider/override')
  @Operation({
    summary: 'End a hold, and ignore low quota until it resets',
    body: ProviderOverrideRequest,
    returns: accounts,
  })
  overrideProvider(
    @Caller() by: string,
    @Param('provider') name: string,
    @Body(shaped(ProviderOverrideRequest)) request: ProviderOverrideRequest,
  ): Promise<ProviderView[]> {
    const { ports } = this;
    const reason = ports.redactor
      .redact(request.reason)
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .trim();
    if (!reason) throw new Refusal('invalid', 'reason must say why, and cannot be blank.');
    return this.change(by, name, (known, key) =>
      overrideAccount(known, key, { by, reason }, outlookOf(ports)),
    );
  }

  private async change(
    by: string,
    name: string,
    decide: (known: ProviderAccount | undefined, key: AccountKey) => ProviderEvent[],
  ): Promise<ProviderView[]> {
    const { streams, readModels } = this.ports;
    for (const { userId, provider, account } of await this.showProvider(name)) {
      const key = { userId, provider, account };
      const id = accountId(key);
      const { position } = await streams.execute(providerAccounts, id, userCause(by, id), (known) =>
        decide(known, key),
      );
      await readModels.reach(position);
    }
    return this.showProvider(name);
  }
}
