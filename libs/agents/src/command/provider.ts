import type { Problem } from '@syrus/contracts';
import type { AgentProvider, AgentRequest, AgentResult } from '../ports';
import { Fingerprinter } from '../shared/account';
import { pickVariables, type Environment } from '../shared/environment';
import { writeMcpConfig } from '../shared/mcp-config';
import { isWithin } from '../shared/paths';
import { readLogFix } from '../shared/problems';
import { runProgram, type Ending } from '../shared/run-program';
import { Tail } from '../shared/text';
import { filesNamedIn } from './named-files';

const notExecutableStatus = 126;
const notFoundStatus = 127;

/** Any program as the agent: a shell line that reads the prompt from standard input. */
export class CommandProvider implements AgentProvider {
  readonly name = 'command';
  private readonly fingerprinter = new Fingerprinter();
  private readonly line: string;
  private readonly passedVariables: Record<string, string>;

  constructor(env: Environment) {
    this.line = env.SYRUS_AGENT_COMMAND?.trim() ?? '';
    const names = (env.SYRUS_AGENT_ENV ?? '').split(/[\s,]+/);
    this.passedVariables = pickVariables(env, names);
  }

  async check(): Promise<Problem | undefined> {
    if (this.line) return undefined;
    return {
      code: 'agent_missing',
      message: 'The `command` agent has no command.',
      fix: 'Set SYRUS_AGENT_COMMAND to a shell line that reads the prompt from standard input.',
    };
  }

  async secrets(): Promise<string[]> {
    return Object.values(this.passedVariables);
  }

  account(): Promise<string> {
    return this.fingerprinter.of(this.line, ...Object.values(this.passedVariables));
  }

  async run(request: AgentRequest): Promise<AgentResult> {
    const { boundary } = request.enclosure;
    const env = {
      ...this.passedVariables,
      ...(request.model && { SYRUS_MODEL: request.model }),
      SYRUS_STEP: request.stepKind,
      SYRUS_MCP_CONFIG: await writeMcpConfig(request.scratchDirectory, request.mcpServer),
    };
    const readable = filesNamedIn(this.line, { ...boundary.env, ...env }).filter(
      (file) => !boundary.writable.some((folder) => isWithin(folder, file)),
    );

    const stdout = new Tail();
    const ending = await runProgram(request, {
      program: 'bash',
      // Bash takes a socket on standard input for a remote login, and would read start-up files.
      args: ['--norc', '-c', this.line],
      env,
      readable,
      stdin: request.prompt,
      onStdout(text) {
        stdout.add(text);
        return request.onTranscript(text);
      },
    });
    return {
      problem: ending.problem ?? problemOfExit(ending),
      finalMessage: stdout.text,
      usage: {},
      model: request.model,
    };
  }
}

function problemOfExit({ code, stderr }: Ending): Problem | undefined {
  if (code === 0) return undefined;
  if (code === notFoundStatus || code === notExecutableStatus) {
    return {
      code: 'agent_missing',
      message: `SYRUS_AGENT_COMMAND names a program that cannot be run. ${stderr}`,
      fix: 'Put the program on PATH or name it by its absolute path, and make it executable.',
    };
  }
  return {
    code: 'agent_failed',
    message: `The agent command exited with status ${code}. ${stderr}`,
    fix: readLogFix,
  };
}
