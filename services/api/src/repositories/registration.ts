import {
  AddRepositoryRequest,
  type ForgeLocation,
  forgeNames,
  hasProblem,
  ProblemError,
  type RepositoryRegistered,
  subjects,
} from '@syrus/contracts';
import { Refusal, registerRepository, type Repository, repositoryIdOf } from '@syrus/domain';
import { appInToken, type Forge, type ForgeRepository, homeUrlOf } from '@syrus/forge';
import type { ServicePorts } from '@syrus/projections';
import { defaultForge, storedUserToken } from '@syrus/service-kit';
import { validated } from '../http/bodies';
import { requireUser } from '../users/accounts';
import { executeOnRepository } from './change';
import { forgeOfRepository } from './choose-forge';
import { credentialOf } from './given-credential';
import { applySettings, type CheckedSettings } from './target';

/** A repository that the forge has confirmed, and that is not recorded yet. */
export interface Candidate {
  registration: RepositoryRegistered;
  /** With the token that the repository will have. */
  account: Forge;
  /** Replaces the repository's own token. `null` goes back to the user's. */
  ownToken?: string | null;
}

/** Safe to repeat. */
export async function addRepository(
  ports: ServicePorts,
  userId: string,
  request: AddRepositoryRequest,
): Promise<Repository> {
  const candidate = await examine(ports, userId, validated(AddRepositoryRequest, request));
  const repository = await register(ports, candidate);
  ports.broadcast.publish(subjects.pollNow);
  return repository;
}

/** Asks the forge, and changes nothing. */
export async function examine(
  ports: ServicePorts,
  userId: string,
  request: AddRepositoryRequest,
): Promise<Candidate> {
  const known = await ports.readModels.repositories.named(request.name);
  const forge = await forgeOfRepository(ports, await requireUser(ports, userId), request, known);
  // Before the token is sent, since it may be meant for the forge that the name is registered on.
  if (known && known.repositoryId !== repositoryIdOf(forge, known.externalId))
    throw nameTaken(request.name);
  const { found, account, ownToken } = await lookUp(ports, { userId, forge, known }, request);
  const unusable = whyUnusable(found);
  if (unusable) throw unusable;

  const { externalId, fullName, defaultBranch, cloneUrl, webUrl } = found;
  const repositoryId = repositoryIdOf(forge, externalId);
  if (known && known.repositoryId !== repositoryId) throw nameTaken(request.name);
  const description = { fullName, defaultBranch, cloneUrl, webUrl };
  return {
    registration: { repositoryId, forge, externalId, description, registeredBy: userId },
    account,
    ownToken,
  };
}

function nameTaken(name: string): Refusal {
  return new Refusal(
    'conflict',
    `Another repository was registered under the name ${name}. Run \`syrus repo remove ${name}\` first.`,
  );
}

/** The settings go into the same append, so that no poll meets the default trigger label. */
export async function register(
  ports: ServicePorts,
  { registration, ownToken }: Candidate,
  settings: CheckedSettings = { changes: {} },
): Promise<Repository> {
  const newSecretId = ownToken ? await ports.secrets.put(ownToken) : undefined;
  return executeOnRepository(ports, registration.repositoryId, {
    userId: registration.registeredBy,
    newSecretId,
    decide(current) {
      const keepsToken =
        ownToken === undefined && current?.forge.apiUrl === registration.forge.apiUrl;
      const tokenSecretId = keepsToken ? current.tokenSecretId : newSecretId;
      const registering = registerRepository(current, { ...registration, tokenSecretId });
      const configuring = applySettings(current ?? unconfigured(registration), settings);
      return configuring instanceof Refusal ? configuring : [...registering, ...configuring];
    },
  });
}

export function unconfigured(registration: RepositoryRegistered): Repository {
  return { ...registration, settings: {}, variables: [], removed: false };
}

export function whyUnusable({
  fullName,
  archived,
  canPush,
}: ForgeRepository): ProblemError | undefined {
  if (archived) {
    return new ProblemError({
      code: 'forge_rejected',
      message: `${fullName} is archived, so nothing can be pushed to it.`,
      fix: "Unarchive it in the repository's settings.",
    });
  }
  if (canPush) return undefined;
  return new ProblemError({
    code: 'forge_forbidden',
    message: `The token's account cannot push to ${fullName}.`,
    fix: 'Give that account write permission, or use the token of one that has it. An App needs write access to contents.',
  });
}

type Found = Omit<Candidate, 'registration'> & { found: ForgeRepository };

async function lookUp(
  ports: ServicePorts,
  { userId, forge, known }: { userId: string; forge: ForgeLocation; known?: Repository },
  request: AddRepositoryRequest,
): Promise<Found> {
  const [name, givenToken] = [request.name, credentialOf(request, forge)];
  const findWith = async (token: string): Promise<Found> => {
    ports.redactor.add(token);
    const account = ports.connectForge(forge, token);
    return { account, found: await account.findRepository(name) };
  };
  const keptId = known?.forge.apiUrl === forge.apiUrl ? known.tokenSecretId : undefined;
  const keptToken = keptId && (await ports.secrets.get(keptId));
  if (givenToken && givenToken !== keptToken) {
    return { ...(await findWith(givenToken)), ownToken: givenToken };
  }

  const userToken = givenToken ? undefined : await storedUserToken(ports, userId, forge.apiUrl);
  if (keptToken) {
    try {
      return await findWith(keptToken);
    } catch (error) {
      // Registering again is the advertised cure for a token that has expired. An App does not
      // expire, and nobody who chose a bot expects a person's account to take its place.
      const hasExpired = hasProblem(error, 'forge_unauthorized') && !appInToken(keptToken);
      if (!userToken || !hasExpired) throw error;
      return { ...(await findWith(userToken)), ownToken: null };
    }
  }
  if (userToken) return findWith(userToken);
  const url = `--url ${homeUrlOf(forge)}`;
  throw new ProblemError({
    code: 'forge_unauthorized',
    message: `Syrus has no ${forgeNames[forge.kind]} token to reach ${name} with.`,
    fix:
      forge.apiUrl === defaultForge(ports.settings).apiUrl
        ? `Start \`syrus up\` with GITHUB_TOKEN set, or pipe a token to \`syrus repo add ${name} --token-stdin\`.`
        : `Pipe one to \`syrus user credentials set ${userId} ${forge.kind} ${url}\`, or to \`syrus repo add ${name} --forge ${forge.kind} ${url} --token-stdin\`.`,
  });
}
