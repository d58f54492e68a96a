import { randomUUID } from 'node:crypto';
import { tokensPerReply, type Dialect, type Position, type Reply } from './script';

interface Item {
  type: string;
  role?: string;
  content?: { text?: string }[];
  output?: string | { text?: string }[];
}

export interface ResponsesBody {
  input: Item[];
}

const mcpNamespace = 'mcp__syrus_mcp_sidecar';

/** Codex adds these to the conversation in the user's name. */
const contextPattern = /^(<environment_context>|<turn_aborted>|# AGENTS\.md)/;

/** OpenAI's `POST /v1/responses`. */
export const responsesDialect: Dialect<ResponsesBody> = {
  positionOf({ input }) {
    const position: Position = { prompts: [], toolResults: [] };
    for (const item of input) {
      if (item.type.endsWith('_call_output')) position.toolResults.push(textOf(item.output));
      if (item.role === 'user' && !contextPattern.test(textOf(item.content))) {
        position.prompts.push(textOf(item.content));
        position.toolResults = [];
      }
    }
    return position;
  },

  reply(turn, body) {
    const id = `resp_${randomUUID()}`;
    const usage = {
      input_tokens: tokensPerReply.input,
      output_tokens: tokensPerReply.output,
      total_tokens: tokensPerReply.input + tokensPerReply.output,
    };
    return [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', output_index: 0, item: itemOf(turn, body) },
      { type: 'response.completed', response: { id, usage } },
    ];
  },

  failure(status, message, code) {
    return { status, body: { error: { type: code ?? 'api_error', code, message } } };
  },

  usageLimit(resetsAtSeconds) {
    const error = { type: 'usage_limit_reached', resets_at: resetsAtSeconds };
    return { status: 429, headers: this.quota(100, resetsAtSeconds), body: { error } };
  },

  quota: (usedPercent, resetsAtSeconds) => ({
    'x-codex-primary-used-percent': String(usedPercent),
    'x-codex-primary-window-minutes': '300',
    'x-codex-primary-reset-at': String(resetsAtSeconds),
  }),
};

function textOf(content: Item['output'] = ''): string {
  return typeof content === 'string' ? content : content.map((part) => part.text).join('\n');
}

function itemOf(turn: Reply, body: ResponsesBody): object {
  if ('say' in turn) {
    const content = [{ type: 'output_text', text: turn.say }];
    return { type: 'message', id: `msg_${randomUUID()}`, role: 'assistant', content };
  }
  const call = { call_id: `call_${randomUUID()}` };
  const { namespace, name, args } = callOf(turn);
  // Codex's current models call tools from JavaScript, and all other models call them directly.
  if (!body.input.some((item) => item.type === 'additional_tools')) {
    return { ...call, type: 'function_call', namespace, name, arguments: JSON.stringify(args) };
  }
  const tool = namespace ? `${namespace}__${name}` : name;
  return { ...call, type: 'custom_tool_call', name: 'exec', input: scriptCalling(tool, args) };
}

function callOf(turn: Exclude<Reply, { say: string }>): {
  namespace?: string;
  name: string;
  args: object;
} {
  if ('shell' in turn) {
    return { name: 'exec_command', args: { cmd: turn.shell, yield_time_ms: 30_000 } };
  }
  if ('builtIn' in turn) return { name: turn.builtIn, args: turn.args };
  return { namespace: mcpNamespace, name: turn.tool, args: turn.args ?? {} };
}

/** Waits for a shell command to end, however long it takes. */
function scriptCalling(tool: string, args: object): string {
  return `// @exec: {"yield_time_ms": 600000}
let result = await tools.${tool}(${JSON.stringify(args)});
text(result.output ?? result);
while (result.session_id) {
  result = await tools.write_stdin({ session_id: result.session_id, yield_time_ms: 30000 });
  text(result.output);
}`;
}
