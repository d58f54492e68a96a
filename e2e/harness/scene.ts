import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { JobSummaryView, JobView } from '@syrus/contracts';
import { brokenInvariants } from '@syrus/domain';
import { decodeEvent } from '@syrus/event-store';
import type { Files, PracticeForge, PracticeRepository } from '@syrus/practice-forge';
import { removeTemporaryDirectories, startGitHub, temporaryDirectory, until } from '@syrus/testkit';
import { writeCommandAgent } from './command-agent';
import { Meetings } from './meetings';
import { Processes, runningAt, serviceNames } from './processes';
import { startSyrus, toolPath, type Ended, type Program, type ProgramOptions } from './program';
import { ClusterStores, embeddedStores, type SetUp, type Stores } from './stores';

export const repositoryName = 'acme/widgets';

export interface SceneOptions {
  /** By default, that of the jest project. */
  setUp?: SetUp;
  forgeHost?: string;
  files?: Files;
  defaultBranch?: string;
  /** The bash script of a `command` agent. See `writeCommandAgent`, and `Meetings` for `meet`. */
  agent?: string;
  /** `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
}

const scenes: Scene[] = [];

afterEach(async () => {
  try {
    await Promise.all(scenes.splice(0).map((scene) => scene.close()));
  } finally {
    removeTemporaryDirectories();
  }
});

/** A practice forge with one repository, and a Syrus that is not started yet. */
export async function setScene(options: SceneOptions = {}): Promise<Scene> {
  const setUp: SetUp = options.setUp ?? (globalThis as any).setUp ?? 'embedded';
  const cluster = setUp === 'embedded' ? undefined : await ClusterStores.start(setUp);
  const forge = await startGitHub(options.forgeHost);
  const scene = new Scene(forge, await new Meetings().listen(), cluster, options);
  scenes.push(scene);
  return scene;
}

export async function startScene(options: SceneOptions = {}): Promise<Scene> {
  const scene = await setScene(options);
  await scene.up();
  return scene;
}

export class Scene {
  readonly folder = temporaryDirectory();
  dataDirectory = join(this.folder, 'data');
  readonly repository: PracticeRepository;
  /** The maintainer's, which Syrus uses too. */
  readonly token: string;
  readonly env: Record<string, string | undefined>;
  stores: Stores;
  server!: Processes;
  url = '';
  private readonly programs: Program[] = [];

  constructor(
    readonly forge: PracticeForge,
    readonly meetings: Meetings,
    public cluster: ClusterStores | undefined,
    { files, defaultBranch, agent = 'echo change >> change.txt', env }: SceneOptions,
  ) {
    const permissions = { maintainer: 'admin', stranger: 'read' } as const;
    this.repository = forge.createRepository(repositoryName, { files, defaultBranch, permissions });
    this.token = forge.addAccount('maintainer', { scopes: ['repo', 'workflow'] }).token;
    mkdirSync(join(this.folder, 'home'));
    this.stores = cluster ?? embeddedStores(this.dataDirectory);
    this.env = {
      ...this.stores.env,
      PATH: toolPath,
      HOME: join(this.folder, 'home'),
      GITHUB_API_URL: forge.apiUrl,
      GITHUB_TOKEN: this.token,
      SYRUS_AGENT_COMMAND: this.scriptAgent(agent),
      // Never a program that the machine happens to have.
      SYRUS_BROWSER_PATH: join(this.folder, 'no-browser'),
      SYRUS_CLAUDE_PATH: join(this.folder, 'no-claude'),
      SYRUS_CODEX_PATH: join(this.folder, 'no-codex'),
      SYRUS_DATA_DIR: this.dataDirectory,
      SYRUS_GITHUB_POINTS_PER_MINUTE: '1000000',
      SYRUS_GITHUB_WRITE_SECONDS: '0',
      SYRUS_MAX_LOAD_PER_CORE: '0',
      SYRUS_MIN_FREE_MEMORY_MB: '0',
      // Any quicker, and idle polling takes the processor from the stories that run side by side.
      SYRUS_POLL_SECONDS: '0.8',
      SYRUS_PORT: '0',
      SYRUS_RETRY_DELAYS_SECONDS: '0,0,0',
      ...env,
    };
  }

  /** From here on, Syrus has empty stores of that kind and a new data folder, as for a restore. */
  async replaceStores(setUp: SetUp): Promise<void> {
    await this.stores.close();
    for (const name of [...Object.keys(this.stores.env), 'SYRUS_URL', 'SYRUS_TOKEN']) {
      delete this.env[name];
    }
    this.dataDirectory = join(temporaryDirectory(), 'data');
    this.cluster = setUp === 'embedded' ? undefined : await ClusterStores.start(setUp);
    this.stores = this.cluster ?? embeddedStores(this.dataDirectory);
    Object.assign(this.env, this.stores.env, { SYRUS_DATA_DIR: this.dataDirectory });
  }

  /** Takes effect from the next Run. */
  scriptAgent(script: string): string {
    return writeCommandAgent(this.folder, script, this.meetings.shellFunction);
  }

  start(args: string[], options: Partial<ProgramOptions> = {}): Program {
    const env = { ...this.env, ...options.env };
    const program = startSyrus(args, { cwd: this.folder, ...options, env });
    this.programs.push(program);
    return program;
  }

  run(args: string[], options?: Partial<ProgramOptions>): Promise<Ended> {
    return this.start(args, options).ended;
  }

  /** Standard output of a command that must succeed. */
  async syrus(...args: string[]): Promise<string> {
    const { code, stdout, stderr } = await this.run(args);
    if (code !== 0) throw new Error(`syrus ${args.join(' ')} exited with ${code}: ${stderr}`);
    return stdout;
  }

  /** One process of a cluster. `name` may list several services. */
  startService(name: string, env: Scene['env'] = {}, args = ['--repo', repositoryName]): Program {
    if (name.includes('api')) return this.start(['up', '--services', name, ...args], { env });
    const apiOnly = {
      SYRUS_PORT: undefined,
      SYRUS_ADMIN_TOKEN: undefined,
      GITHUB_TOKEN: undefined,
    };
    return this.start(['up', '--services', name], { env: { ...apiOnly, ...env } });
  }

  /** In a cluster, one process for each service. */
  async up(args = ['--repo', repositoryName]): Promise<void> {
    await this.adopt(
      this.cluster
        ? serviceNames.map((name) => this.startService(name, {}, args))
        : [this.start(['up', ...args])],
    );
  }

  /** Takes these for the running Syrus, once they are ready. The first must have the API. */
  async adopt(programs: Program[]): Promise<void> {
    this.server = new Processes(programs);
    [this.url] = (await Promise.all(programs.map(runningAt))) as [string];
    if (this.cluster)
      Object.assign(this.env, { SYRUS_URL: this.url, SYRUS_TOKEN: this.adminToken });
  }

  get adminToken(): string {
    if (this.env.SYRUS_ADMIN_TOKEN) return this.env.SYRUS_ADMIN_TOKEN;
    return readFileSync(join(this.dataDirectory, 'admin-token'), 'utf8').trim();
  }

  async text(path: string): Promise<string> {
    const headers = { authorization: `Bearer ${this.adminToken}` };
    const response = await fetch(`${this.url}/api/v1${path}`, { headers });
    if (!response.ok) throw new Error(`${path}: ${response.status} ${await response.text()}`);
    return response.text();
  }

  async jobs(): Promise<JobSummaryView[]> {
    return JSON.parse(await this.text('/jobs'));
  }

  async jobWhen(what: string, test: (job: JobView) => unknown, id = 'JOB-1'): Promise<JobView> {
    await until(`${id} exists`, async () => (await this.jobs()).some((job) => job.id === id));
    let job!: JobView;
    const matches = async () => test((job = JSON.parse(await this.text(`/jobs/${id}`))));
    await until(`${id} ${what}`, matches).catch((error) => {
      throw new Error(`${error.message}\n${JSON.stringify(job)}\n${this.server.stderr}`);
    });
    return job;
  }

  /** The Job, once it has no work left. */
  settled(id?: string): Promise<JobView> {
    return this.jobWhen('is at rest', (job) => !job.busy, id);
  }

  labelIssue(title = 'Make a change', body = 'Any change will do.') {
    return this.repository.openIssue('maintainer', { title, body, labels: ['syrus'] });
  }

  /** Resolves once this many polls have begun and ended. */
  async polls(count = 2): Promise<void> {
    const listings = () =>
      this.forge.requests.filter(({ path }) => path.endsWith('/issues')).length;
    const before = listings();
    await until('Syrus polls again', () => listings() > before + count);
  }

  /** All that Syrus has stored or logged. */
  async everythingKept(): Promise<string> {
    const events = (await this.stores.wholeLog()).map(({ body }) => body);
    return [...events, await this.stores.dump(), this.server.stdout, this.server.stderr].join('\n');
  }

  async brokenInvariants(isAtRest: boolean): Promise<string[]> {
    const log = (await this.stores.wholeLog()).map((record) => decodeEvent(record));
    return brokenInvariants(log, isAtRest);
  }

  /** Resolves once no Workflow is open and no grant is held, which can be later than `settled`. */
  async atRest(): Promise<void> {
    await until('all is at rest', async () => (await this.brokenInvariants(true)).length === 0);
  }

  /** Every story ends by holding its log to the invariants. */
  async close(): Promise<void> {
    this.forge.faults.clear();
    const isRunning = this.server?.programs.some(({ hasEnded }) => !hasEnded);
    await Promise.all(this.programs.map((program) => program.stop('SIGKILL')));
    this.meetings.close();
    try {
      if (isRunning) expect(await this.brokenInvariants(false)).toEqual([]);
    } finally {
      await this.stores.close();
      await this.forge.close();
    }
  }
}
