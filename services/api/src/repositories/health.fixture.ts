import { baseBranches, observeBase } from '@syrus/domain';
import { sha } from '@syrus/domain/testing';
import type { Scene } from '../api.fixture';

/** What a poller would record of `maintainer/shop`. */
export async function breakBase({ ports }: Scene) {
  const { repositoryId } = (await ports.readModels.repositories.named('maintainer/shop'))!;
  const cause = { actor: 'service:poller', correlationId: repositoryId };
  const checks = [{ name: 'test', state: 'failed' as const }];
  await ports.streams.execute(baseBranches, repositoryId, cause, (base = {}) =>
    observeBase(base, { branch: 'main', sha: sha('a'), checks }, ports.clock.now()),
  );
}
