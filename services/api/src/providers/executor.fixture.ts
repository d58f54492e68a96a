import { advertiseExecutor } from '@syrus/service-kit';
import type { Scene } from '../api.fixture';

export function advertiseClaude({ ports }: Scene, account = 'aaaaaaaa') {
  return advertiseExecutor(ports, {
    id: 'executor',
    labels: [],
    slots: 1,
    shortages: [],
    defaultAgent: 'claude',
    usableAgents: ['claude'],
    accounts: { claude: account },
  });
}
