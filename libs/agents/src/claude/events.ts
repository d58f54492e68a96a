import { z } from 'zod';
import { sessionIdSchema } from '../shared/conversation';

/** The parts that we use of what `claude --output-format stream-json` prints. */

const block = z.object({
  type: z.string(),
  text: z.string().optional(),
  id: z.string().optional(),
  name: z.string().optional(),
  input: z.record(z.string(), z.unknown()).optional(),
  tool_use_id: z.string().optional(),
  is_error: z.boolean().nullish(),
  content: z.union([z.string(), z.array(z.object({ text: z.string().optional() }))]).nullish(),
});
export type Block = z.infer<typeof block>;

const system = z.object({
  type: z.literal('system'),
  subtype: z.string(),
  session_id: sessionIdSchema,
  mcp_servers: z.array(z.object({ name: z.string(), status: z.string() })).default([]),
});
export type SystemEvent = z.infer<typeof system>;

const assistant = z.object({
  type: z.literal('assistant'),
  error: z.string().nullish(),
  message: z.object({ id: z.string(), model: z.string(), content: z.array(block) }),
});
export type AssistantEvent = z.infer<typeof assistant>;

const user = z.object({
  type: z.literal('user'),
  message: z.object({ content: z.array(block) }),
});

const rateLimit = z.object({
  type: z.literal('rate_limit_event'),
  rate_limit_info: z.object({
    status: z.string(),
    resetsAt: z.number().nullish(),
    /** `utilization` runs from 0 to 1. */
    unifiedWindows: z
      .record(z.string(), z.object({ utilization: z.number(), resetsAt: z.number().nullish() }))
      .optional()
      .catch(undefined),
  }),
});

const count = z.number().nullish();
const tokens = z.object({
  input_tokens: count,
  cache_creation_input_tokens: count,
  cache_read_input_tokens: count,
  output_tokens: count,
});
export type Tokens = z.infer<typeof tokens>;

/** An `assistant` event comes before its reply's output is counted, so the count is read here. */
const stream = z.object({
  type: z.literal('stream_event'),
  event: z.discriminatedUnion('type', [
    z.object({ type: z.literal('message_start'), message: z.object({ usage: tokens }) }),
    z.object({
      type: z.literal('message_delta'),
      delta: z.object({ stop_reason: z.string().nullish() }),
      usage: tokens,
    }),
  ]),
});
export type StreamEvent = z.infer<typeof stream>['event'];

const result = z.object({
  type: z.literal('result'),
  subtype: z.string(),
  is_error: z.boolean(),
  result: z.string().nullish(),
  errors: z.array(z.string()).default([]),
  api_error_status: z.number().nullish(),
  terminal_reason: z.string().nullish(),
  total_cost_usd: z.number().optional(),
  modelUsage: z.record(z.string(), z.object({ costBasis: z.string().nullish() })).default({}),
  usage: tokens.optional(),
  permission_denials: z
    .array(z.object({ tool_name: z.string(), tool_use_id: z.string() }))
    .default([]),
});
export type ResultEvent = z.infer<typeof result>;

export const claudeEvent = z.discriminatedUnion('type', [
  system,
  assistant,
  user,
  rateLimit,
  stream,
  result,
]);
export type ClaudeEvent = z.infer<typeof claudeEvent>;
