import type { Hold } from '@syrus/contracts';
import type { Intent, Job, Repository } from '@syrus/domain';
import type { ServicePorts } from '../read-models';

export interface Candidate {
  intent: Intent;
  job: Job;
  repository: Repository;
}

/**
 * Says why one Unit may not start now. It is asked when the Unit queues, just before its grant,
 * and once a minute while it is blocked, so it must be cheap where it does not apply. An `until`
 * must lie ahead. A gate that asks the read models catches them up first.
 */
export type Gate = (
  candidate: Candidate,
  ports: ServicePorts,
) => Promise<Hold | undefined> | Hold | undefined;
