import type { AgentProvider } from '@syrus/agents';
import type { Claimant } from '@syrus/contracts';
import type { ServicePorts } from '@syrus/projections';
import type { Sandbox } from '@syrus/sandbox';
import type { Environment } from '@syrus/service-kit';
import type { Advertiser } from './advert';
import type { RunMetrics } from './run/metrics';
import type { Disk } from './workspace/disk';

export interface ExecutorOptions {
  /** The operator's environment. Children see only an allow-listed part of it. */
  env: Environment;
  sandbox: Sandbox;
  providers: Map<string, AgentProvider>;
  /** The agent for a repository that names none. */
  defaultAgent: string;
  /** The bundled `syrus-mcp-sidecar` program. */
  sidecarPath: string;
}

/** What all Runs on this executor share. */
export interface Host extends ExecutorOptions {
  /** Its `streams` wait for a store that is down, since an outage must cost no agent's work. */
  ports: ServicePorts;
  claimant: Claimant;
  advertiser: Advertiser;
  disk: Disk;
  metrics: RunMetrics;
  /** Set once it is stopping: its Runs may finish, but it takes no other. */
  isDraining: boolean;
}
