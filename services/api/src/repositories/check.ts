import { type CheckView, ProblemError } from '@syrus/contracts';
import type { Repository } from '@syrus/domain';
import type { ServicePorts } from '@syrus/projections';
import { accessTo } from '@syrus/service-kit';
import { whyUnusable } from './registration';

/** Asks the forge what the repository's token can do. It stops at a failure that hides the rest. */
export async function checkRepository(
  ports: ServicePorts,
  repository: Repository,
): Promise<CheckView[]> {
  const checks: CheckView[] = [];
  try {
    const { forge } = await accessTo(ports, repository);
    const { login, scopes } = await forge.account();
    checks.push({ name: 'token', status: 'ok', message: `GitHub accepts the token of ${login}.` });

    const { externalId, description } = repository;
    const found = await forge.repository(description.fullName).describe(externalId);
    const unusable = whyUnusable(found);
    checks.push({
      name: 'push',
      status: unusable ? 'failed' : 'ok',
      message: unusable?.message ?? `${login} can push to ${found.fullName}.`,
    });
    checks.push({ name: 'scopes', ...judgeScopes(scopes) });
  } catch (error) {
    if (!(error instanceof ProblemError)) throw error;
    const name = checks.length === 0 ? 'token' : 'push';
    checks.push({ name, status: 'failed', message: ports.redactor.redact(error.message) });
  }
  return checks;
}

export function judgeScopes(scopes: string[] | undefined): Omit<CheckView, 'name'> {
  if (!scopes) {
    return {
      status: 'ok',
      message:
        'GitHub does not report the permissions of a fine-grained token. It needs write access ' +
        'to contents, issues and pull requests, and to workflows if agents change them, and ' +
        'read access to Actions and commit statuses.',
    };
  }
  if (!scopes.includes('repo') && !scopes.includes('public_repo')) {
    return {
      status: 'failed',
      message: "The token lacks the `repo` scope. Add it in the token's settings on GitHub.",
    };
  }
  if (!scopes.includes('workflow')) {
    return {
      status: 'warning',
      message:
        'The token lacks the `workflow` scope, so GitHub will refuse changes to ' +
        ".github/workflows. Add it in the token's settings on GitHub.",
    };
  }
  return { status: 'ok', message: `The token has the scopes ${scopes.join(', ')}.` };
}
