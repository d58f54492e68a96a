export type Reply =
  | { shell: string }
  /** A tool of `syrus-mcp-sidecar`. */
  | { tool: string; args?: Record<string, unknown> }
  /** One of the agent program's own tools, by its own name. */
  | { builtIn: string; args: Record<string, unknown> }
  /** Ends the agent's work on this prompt. */
  | { say: string };

export type Fault =
  | { fail: number; message?: string; code?: string }
  | { usageLimitUntil: Date }
  | { disconnect: true }
  | { hang: true };

/** What the model does with one request. */
export type Turn = Reply | Fault;

/**
 * The turns that answer a prompt; after the last, the model says "Done.". It is asked again for
 * every request, with the conversation's latest prompt, and the next turn is taken from its answer.
 */
export type ModelScript = (prompt: string) => Turn[];

/** Where a conversation stands, as read from one request. */
export interface Position {
  /** Oldest first. */
  prompts: string[];
  /** What the tools have returned since the latest prompt. */
  toolResults: string[];
}

export interface JsonResponse {
  status: number;
  headers?: Record<string, string>;
  body: object;
}

export type StreamEvent = { type: string } & Record<string, unknown>;

/** One provider's wire format. */
export interface Dialect<Body> {
  positionOf(body: Body): Position;
  reply(turn: Reply, body: Body): StreamEvent[];
  failure(status: number, message: string, code?: string): JsonResponse;
  usageLimit(resetsAtSeconds: number): JsonResponse;
  /** The headers with which a reply tells a subscription how much it has used. */
  quota(usedPercent: number, resetsAtSeconds: number): Record<string, string>;
}

/** Every reply reports these, so that tests can tell one Run's usage from a running total. */
export const tokensPerReply = { input: 1000, output: 50 };
