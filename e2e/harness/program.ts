import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { delimiter, dirname, resolve } from 'node:path';
import which from 'which';
import { quickStart } from './quick-start';

export const checkoutRoot = resolve(__dirname, '../..');
export const syrusPath = resolve(checkoutRoot, 'dist/syrus.js');

export const toolPath = [
  ...new Set([dirname(process.execPath), dirname(which.sync('git')), '/usr/bin', '/bin']),
].join(delimiter);

export interface ProgramOptions {
  /** The whole environment. */
  env: Record<string, string | undefined>;
  cwd?: string;
  input?: string;
}

export interface Ended {
  code: number | null;
  stdout: string;
  stderr: string;
}

/** A child process, and all that it has printed so far. */
export class Program {
  stdout = '';
  stderr = '';
  hasEnded = false;
  readonly ended: Promise<Ended>;
  private readonly child: ChildProcess;

  constructor(command: string, args: string[], { env, cwd, input = '' }: ProgramOptions) {
    this.child = spawn(command, args, { env, cwd });
    this.child.stdout!.setEncoding('utf8').on('data', (text) => (this.stdout += text));
    this.child.stderr!.setEncoding('utf8').on('data', (text) => (this.stderr += text));
    this.child.stdin!.on('error', () => undefined).end(input);
    this.ended = once(this.child, 'close').then(([code]) => {
      this.hasEnded = true;
      return { code, stdout: this.stdout, stderr: this.stderr };
    });
  }

  get pid(): number {
    return this.child.pid!;
  }

  signal(signal: NodeJS.Signals): void {
    this.child.kill(signal);
  }

  stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<Ended> {
    this.child.kill(signal);
    return this.ended;
  }
}

/** The built program. `npm test` builds it first. */
export function startSyrus(args: string[], options: ProgramOptions): Program {
  const isAsShipped = options.env.SYRUS_TEST_AS_SHIPPED ?? process.env.SYRUS_TEST_AS_SHIPPED;
  const program = args[0] === 'up' && !isAsShipped ? quickStart(syrusPath) : [syrusPath];
  return new Program(process.execPath, [...program, ...args], options);
}
