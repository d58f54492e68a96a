import type { AgentResult } from '../ports';
import type { StreamEvent, Tokens } from './events';

function inputOf(tokens: Tokens): number {
  const cached = (tokens.cache_creation_input_tokens ?? 0) + (tokens.cache_read_input_tokens ?? 0);
  return (tokens.input_tokens ?? 0) + cached;
}

/** Adds up replies as they stream in. */
export class TokenCount {
  /** Whole replies after which the agent goes on. Stopping it after its last would save nothing. */
  continuedReplies = 0;
  private readonly replies: { input: number; output: number }[] = [];

  observe(event: StreamEvent): void {
    if (event.type === 'message_start') this.replies.push({ input: 0, output: 0 });
    else if (event.delta.stop_reason !== 'end_turn') this.continuedReplies += 1;
    const tokens = event.type === 'message_start' ? event.message.usage : event.usage;
    const reply = this.replies.at(-1);
    if (!reply) return;
    reply.input = Math.max(reply.input, inputOf(tokens));
    reply.output = Math.max(reply.output, tokens.output_tokens ?? 0);
  }

  /** The result's own sum lacks the last reply of a Run that was cut short. */
  total(ofResult: Tokens | undefined): AgentResult['usage'] {
    if (!ofResult && this.replies.length === 0) return {};
    const sum = (side: 'input' | 'output'): number =>
      this.replies.reduce((total, reply) => total + reply[side], 0);
    return {
      inputTokens: Math.max(sum('input'), inputOf(ofResult ?? {})),
      outputTokens: Math.max(sum('output'), ofResult?.output_tokens ?? 0),
    };
  }
}
