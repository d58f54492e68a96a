import type { Problem } from '@syrus/contracts';
import type { AgentRequest } from '../ports';
import { type Ending, type Invocation, runProgram } from '../shared/run-program';
import type { ClaudeSession } from './session';

/** Reports usage after each reply. To stop Claude Code it interrupts it, which yields the cost. */
export class UsageWatch {
  private readonly interrupter = new AbortController();
  private repliesReported = 0;
  private problem: Problem | undefined;

  constructor(
    private readonly request: AgentRequest,
    private readonly session: ClaudeSession,
  ) {}

  async run(invocation: Invocation): Promise<Ending> {
    const { request, session } = this;
    try {
      const ending = await runProgram(request, {
        ...invocation,
        interruption: this.interrupter.signal,
        onStdout: async (text) => {
          await invocation.onStdout(text);
          await this.report();
        },
      });
      const isAtCostLimit = session.result?.subtype === 'error_max_budget_usd';
      const ofCost = isAtCostLimit ? request.costLimit?.problem : undefined;
      return { ...ending, problem: this.problem ?? ofCost ?? ending.problem };
    } finally {
      await request.onUsage?.(session.usage);
    }
  }

  private async report(): Promise<void> {
    const { tokens, result } = this.session;
    if (this.problem || result || tokens.continuedReplies === this.repliesReported) return;
    this.repliesReported = tokens.continuedReplies;
    this.problem = await this.request.onUsage?.(this.session.usage);
    if (this.problem) this.interrupter.abort();
  }
}
