import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { subjects } from '@syrus/contracts';
import {
  type PracticeForge,
  type PracticeRepository,
  startPracticeForge,
} from '@syrus/practice-forge';
import { inheritedEnvironment } from '@syrus/sandbox';
import { type Environment, nextHint } from '@syrus/service-kit';
import { quote } from 'shell-quote';
import { ApiClient } from '../client/connect';
import { watchJob } from '../client/watch';
import { demoAgentPath, invocation } from '../installation';
import { type Instance, startInstance } from '../instance/instance';
import { requireGit } from '../instance/machine';
import { stopSignal } from '../instance/stop-signal';
import { files, issue, maintainer, repositoryName } from './story';

const jobName = 'JOB-1';
const storyTimeoutMs = 120_000;

const write = (text: string): void => void process.stdout.write(text);

/** Uses a temporary folder and none of the operator's credentials or data. */
export async function runDemo(env: Environment, { exit }: { exit: boolean }): Promise<void> {
  await requireGit();
  // Everything here is on loopback, which git would otherwise ask a proxy for.
  process.env.no_proxy = '*';
  const stopped = stopSignal();
  const directory = await mkdtemp(join(tmpdir(), 'syrus-demo-'));
  const forge = await startPracticeForge({ directory });
  let instance: Instance | undefined;
  try {
    const permissions = { [maintainer]: 'admin' } as const;
    const repository = forge.createRepository(repositoryName, { files, permissions });
    instance = await startInstance(demoEnvironment(env, forge, directory), {
      repositories: [repositoryName],
    });
    write(
      'This is a demo. The forge is a local practice forge, not GitHub, and the agent is a\n' +
        `script, not a model. The rest is the real Syrus, running at ${instance.server.url}\n\n`,
    );
    const wasTold = await Promise.race([tellStory(instance, repository).then(() => true), stopped]);
    if (!wasTold) throw new Error('The demo was stopped before its end.');
    if (exit) return;
    const dataDirectory = quote([instance.ports.settings.dataDirectory]);
    const prefix = `SYRUS_URL=${instance.server.url} SYRUS_DATA_DIR=${dataDirectory}`;
    write(
      `Look around with \`${prefix} ${invocation} job show ${jobName}\`. Ctrl-C ends the demo.\n`,
    );
    await stopped;
  } finally {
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

async function tellStory(instance: Instance, repository: PracticeRepository): Promise<void> {
  const { url } = repository.openIssue(maintainer, { ...issue, labels: ['syrus'] });
  write(`A maintainer labels an issue "syrus": ${issue.title}\n${url}\n\n`);
  await jobOpens(instance);

  const job = await watchJob(
    new ApiClient(instance.server.url, instance.adminToken),
    jobName,
    write,
  );
  const [pull] = repository.pullRequests();
  if (!pull || job.phase !== 'implemented') {
    throw new Error(`The demo made no pull request. ${job.problem?.message ?? ''}`);
  }
  write(`\nThe pull request is open: ${pull.title}\n${pull.url}\n\n${pull.diff()}\n`);
}

async function jobOpens({ ports }: Instance): Promise<void> {
  const deadlineMs = performance.now() + storyTimeoutMs;
  while (!(await ports.readModels.jobs.numbered(1))) {
    if (performance.now() > deadlineMs) throw new Error('The practice issue was never seen.');
    const hint = nextHint(ports.broadcast, [subjects.readModelsAdvanced]);
    await hint.wait(250);
    hint.forget();
  }
}
