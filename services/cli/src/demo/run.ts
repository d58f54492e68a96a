import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { type PracticeForge, startPracticeForge } from '@syrus/practice-forge';
import { inheritedEnvironment } from '@syrus/sandbox';
import type { Environment } from '@syrus/service-kit';
import { quote } from 'shell-quote';
import { demoAgentPath, invocation } from '../installation';
import { type Instance, startInstance } from '../instance/instance';
import { requireGit } from '../instance/machine';
import { signInLines } from '../instance/sign-in-link';
import { stopSignal } from '../instance/stop-signal';
import { Acts } from './acts';
import { files, maintainer, repositoryName, reviewer } from './story';

const write = (text: string): void => void process.stdout.write(text);

/** Uses a temporary folder and none of the operator's credentials or data. */
export async function runDemo(env: Environment, { exit }: { exit: boolean }): Promise<void> {
  await requireGit();
  // Everything here is on loopback, which git would otherwise ask a proxy for.
  process.env.no_proxy = '*';
  const stopped = stopSignal();
  const directory = await mkdtemp(join(tmpdir(), 'syrus-demo-'));
  const forge = await startPracticeForge({ directory });
  const ending = new AbortController();
  let instance: Instance | undefined;
  try {
    const permissions = { [maintainer]: 'admin', [reviewer]: 'write' } as const;
    const repository = forge.createRepository(repositoryName, { files, permissions });
    instance = await startInstance(demoEnvironment(env, forge, directory), {
      repositories: [repositoryName],
    });
    write(
      'This is a demo. The forge is a local practice forge, not GitHub, and the agent is a\n' +
        `script, not a model. The rest is the real Syrus, running at ${instance.server.url}\n\n`,
    );
    if (!exit) write(`${(await signInLines(instance)).join('\n')}\n\n`);
    const told = new Acts(instance, repository, write, ending.signal).play().then(() => true);
    const wasTold = await Promise.race([told, stopped]);
    if (!wasTold) throw new Error('The demo was stopped before its end.');
    if (exit) return;
    const dataDirectory = quote([instance.ports.settings.dataDirectory]);
    const prefix = `SYRUS_URL=${instance.server.url} SYRUS_DATA_DIR=${dataDirectory}`;
    write(`Look around with \`${prefix} ${invocation} job show JOB-1\`. Ctrl-C ends the demo.\n`);
    await stopped;
  } finally {
    ending.abort();
    await instance?.close();
    await forge.close();
    await rm(directory, { recursive: true, force: true });
  }
}

function demoEnvironment(env: Environment, forge: PracticeForge, directory: string): Environment {
  return {
    ...inheritedEnvironment(env),
    HOME: env.HOME,
    PATH: [dirname(process.execPath), env.PATH].join(delimiter),
    CODEX_HOME: join(directory, 'no-login'),
    GITHUB_API_URL: forge.apiUrl,
    GITHUB_TOKEN: forge.addAccount(maintainer).token,
    SYRUS_AGENT_COMMAND: quote([process.execPath, demoAgentPath]),
    SYRUS_DATA_DIR: join(directory, 'data'),
    SYRUS_GITHUB_POINTS_PER_MINUTE: '1000000',
    SYRUS_GITHUB_WRITE_SECONDS: '0',
    SYRUS_LOG_LEVEL: 'warn',
    SYRUS_LOG_FORMAT: 'text',
    // The story is light, and should not wait for a busy machine.
    SYRUS_MAX_LOAD_PER_CORE: '0',
    SYRUS_MIN_FREE_DISK_MB: '0',
    SYRUS_MIN_FREE_MEMORY_MB: '0',
    SYRUS_POLL_SECONDS: '1',
    SYRUS_PORT: env.SYRUS_PORT || '0',
    SYRUS_RETRY_DELAYS_SECONDS: 'none',
    SYRUS_SANDBOX: env.SYRUS_SANDBOX,
  };
}
