import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, mkdtemp } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { resolve } from 'node:path';
import type { Files } from './git/import-stream';
import { installRefusingHook } from './git/smart-http';
import { createApplication } from './http/application';
import { Faults } from './http/faults';
import { RequestLog } from './http/request-log';
import type { Exchange, LoggedRequest } from './http/request-log';
import type { Role } from './model/records';
import { addRepository } from './model/repositories';
import { StoryClock } from './model/story-clock';
import { World } from './model/world';
import { PracticeApp } from './story/app';
import { PracticeRepository } from './story/repository';

export interface PracticeForgeOptions {
  /** Each start makes a new folder in here, for its git repositories. The caller removes it. */
  directory: string;
  /** A loopback address. */
  host?: string;
  port?: number;
  /** For timestamps, the hourly limit and the request log. */
  clock?: { now(): Date };
  onExchange?: (exchange: Exchange) => void;
}

export interface NewRepository {
  /** The first commit. With `{}` the repository stays empty. */
  files?: Files;
  defaultBranch?: string;
  /** By login. The owner is an admin. */
  permissions?: Record<string, Role>;
}

export async function startPracticeForge(options: PracticeForgeOptions): Promise<PracticeForge> {
  await mkdir(options.directory, { recursive: true });
  const directory = await mkdtemp(resolve(options.directory, 'forge-'));
  installRefusingHook(directory);

  const { host = '127.0.0.1' } = options;
  // Closing an idle connection would race with a busy client that is about to reuse it.
  const server = createServer({ keepAliveTimeout: 0 }).listen(options.port ?? 0, host);
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  const clock = new StoryClock(() => options.clock?.now().getTime() ?? Date.now());
  const world = new World(directory, `http://${host}:${port}`, clock);
  return new PracticeForge(world, server, new RequestLog(options.onExchange));
}

/** A local stand-in for GitHub, and the means to act on it as its users would. */
export class PracticeForge {
  readonly faults = new Faults();

  constructor(
    private readonly world: World,
    private readonly server: Server,
    private readonly log: RequestLog,
  ) {
    server.on('request', createApplication(world, this.faults, log));
  }

  get apiUrl(): string {
    return this.world.apiUrl;
  }

  /** A copy of the request log, in order of arrival. */
  get requests(): LoggedRequest[] {
    return [...this.log.entries];
  }

  /** Only an account that needs a token must be added. A login that ends in `[bot]` is a bot. */
  addAccount(
    login: string,
    options: { token?: string; scopes?: string[] } = {},
  ): { login: string; token: string } {
    const { token = `practice_${randomBytes(16).toString('hex')}`, scopes } = options;
    this.world.credentials.set(token, { account: this.world.account(login), scopes });
    return { login, token };
  }

  addApp(slug: string): PracticeApp {
    return new PracticeApp(this.world, slug);
  }

  revokeToken(token: string): void {
    this.world.credentials.delete(token);
  }

  /** What the account wrote is then shown as by `ghost`. */
  deleteAccount(login: string): void {
    this.world.account(login).deleted = true;
  }

  /** Sets what is left of the account's hourly limit. */
  limitRequests(login: string, remaining: number, resetSeconds: number): void {
    const account = this.world.account(login);
    account.requestsLeft = remaining;
    account.limitResetsAtMs = this.world.clock.nowMs() + resetSeconds * 1000;
  }

  createRepository(fullName: string, options: NewRepository = {}): PracticeRepository {
    const { files = { 'README.md': `# ${fullName}\n` }, defaultBranch = 'main' } = options;
    const record = addRepository(this.world, fullName, defaultBranch);
    const repository = new PracticeRepository(this.world, record);
    if (Object.keys(files).length > 0) {
      repository.commit(record.owner.login, { files, message: 'Initial commit' });
    }
    for (const [login, role] of Object.entries(options.permissions ?? {})) {
      repository.grant(login, role);
    }
    return repository;
  }

  /** Gives these actions one timestamp, where each would otherwise get a later one. */
  inOneSecond<Result>(actions: () => Result): Result {
    return this.world.clock.inOneSecond(actions);
  }

  /** Gives these actions the timestamp of the action before them. */
  inLastSecond<Result>(actions: () => Result): Result {
    return this.world.clock.inLastSecond(actions);
  }

  /** Requests that are still held never take effect. */
  async close(): Promise<void> {
    const closed = new Promise((settle) => this.server.close(settle));
    this.server.closeAllConnections();
    await closed;
  }
}
