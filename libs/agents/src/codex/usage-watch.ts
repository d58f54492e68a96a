import type { Problem } from '@syrus/contracts';
import type { AgentRequest, AgentResult } from '../ports';
import type { Conversation } from '../shared/conversation';
import { type Ending, type Invocation, runProgram, Stop } from '../shared/run-program';
import { factsOf, latestFacts, type RolloutFacts } from './rollout';
import type { CodexSession } from './session';

/** Codex prints its usage only when it is done, so its rollout is read at each tool call. */
export class UsageWatch {
  private readonly before: RolloutFacts;
  private turnsReported = 0;

  constructor(
    private readonly request: AgentRequest,
    private readonly session: CodexSession,
    private readonly home: string,
    private readonly saved: Conversation | undefined,
  ) {
    this.before = factsOf(saved?.log);
  }

  async run(invocation: Invocation): Promise<Ending> {
    const { request, session } = this;
    try {
      return await runProgram(request, {
        ...invocation,
        onStdout: async (text) => {
          await invocation.onStdout(text);
          if (session.completed || session.turns === this.turnsReported) return;
          this.turnsReported = session.turns;
          const problem = await this.report();
          if (problem) throw new Stop(problem);
        },
      });
    } finally {
      await this.report();
    }
  }

  usageAt({ tokens }: RolloutFacts): AgentResult['usage'] {
    const { sessionId, turns } = this.session;
    if (!sessionId) return {};
    if (!tokens) return { turns };
    const before = this.saved?.sessionId === sessionId ? this.before.tokens : undefined;
    return {
      turns,
      inputTokens: Math.max(0, tokens.input_tokens - (before?.input_tokens ?? 0)),
      outputTokens: Math.max(0, tokens.output_tokens - (before?.output_tokens ?? 0)),
    };
  }

  private async report(): Promise<Problem | undefined> {
    const { request, session, home } = this;
    if (!session.sessionId || !request.onUsage) return undefined;
    const facts = await latestFacts(home, session.sessionId);
    return facts.tokens && request.onUsage(this.usageAt(facts));
  }
}
