import { ProblemError } from '@syrus/contracts';
import { jobName } from '@syrus/domain';
import {
  emptyConfig,
  InvalidConfig,
  maxConfigBytes,
  type ParsedConfig,
  parseRepoConfig,
} from '@syrus/repo-config';
import type { StepContext } from '../run/context';
import { trunkOf } from './branch';

export const configFile = '.syrus.yml';

/** `undefined` if the commit has no such file. Throws `config_invalid`. */
export async function configAt(
  { branch, run }: StepContext,
  commit: string,
): Promise<ParsedConfig | undefined> {
  const bytes = await branch.mirror.readFile(commit, configFile, maxConfigBytes);
  try {
    return bytes && parseRepoConfig(bytes);
  } catch (error) {
    if (!(error instanceof InvalidConfig)) throw error;
    throw new ProblemError({
      code: 'config_invalid',
      message: error.message,
      fix:
        `Correct it on ${trunkOf(branch.source).branch} (\`syrus config check ${configFile}\` tests ` +
        `it), then run \`syrus job retry ${jobName(run.job)}\`.`,
    });
  }
}

/** From the pinned commit of the default branch, so that no agent can switch off its graders. */
export async function gatesOf(context: StepContext): Promise<ParsedConfig> {
  const parsed = await configAt(context, trunkOf(context.branch.source).sha);
  return parsed ?? { config: emptyConfig, warnings: [] };
}
