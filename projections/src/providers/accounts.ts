import { type ProviderAccount, providerAccounts } from '@syrus/domain';
import { Entity } from 'typeorm';
import type { Reader } from '../database/connection';
import { type Projection, stateOf, StateRow } from '../projection';

@Entity('read_provider_accounts')
export class ProviderAccountRow extends StateRow {}

export const providerAccountProjection: Projection<ProviderAccount, ProviderAccountRow> = {
  decider: providerAccounts,
  table: ProviderAccountRow,
  columnsOf: () => ({}),
};

export class ProviderAccountQueries {
  constructor(private readonly reader: Reader) {}

  /** Oldest first. */
  async all(): Promise<ProviderAccount[]> {
    const rows = await this.reader.read((manager) =>
      manager.find(ProviderAccountRow, { order: { ordinal: 'ASC' } }),
    );
    return rows.map(stateOf<ProviderAccount>);
  }
}
