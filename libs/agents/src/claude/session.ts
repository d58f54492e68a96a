import type { AgentResult } from '../ports';
import { quotaWindow } from '../shared/account';
import { sidecarProblem } from '../shared/problems';
import { Stop } from '../shared/run-program';
import type { AssistantEvent, Block, ClaudeEvent, ResultEvent, SystemEvent } from './events';
import { TokenCount } from './token-count';

const changingTools = ['Bash', 'Edit', 'Write', 'NotebookEdit'];

/** What is known of one invocation, gathered from its events. */
export class ClaudeSession {
  sessionId?: string;
  model?: string;
  lastWords = '';
  result?: ResultEvent;
  apiError?: string;
  limitResetsAtSeconds?: number | null;
  quota: AgentResult['quota'];
  readonly tokens = new TokenCount();
  private readonly replyIds = new Set<string>();
  private readonly toolNamesById = new Map<string, string>();
  /** Calls that failed since the agent last did something that could change the workspace. */
  private readonly recentFailures = new Set<string>();

  constructor(private readonly mcpServerName: string) {}

  /** Returns the event's text for the transcript. */
  observe(event: ClaudeEvent): string {
    switch (event.type) {
      case 'system':
        return this.observeSystem(event);
      case 'assistant':
        return this.observeReply(event);
      case 'user':
        return event.message.content.map((block) => this.observeToolResult(block)).join('\n');
      case 'rate_limit_event': {
        const { status, resetsAt, unifiedWindows = {} } = event.rate_limit_info;
        this.limitResetsAtSeconds = status === 'rejected' ? resetsAt : undefined;
        const windows = Object.values(unifiedWindows);
        if (windows.length > 0) {
          this.quota = windows.map((each) => quotaWindow(each.utilization * 100, each.resetsAt));
        }
        return '';
      }
      case 'stream_event':
        this.tokens.observe(event.event);
        return '';
      case 'result':
        this.result = event;
        return event.errors.join('\n');
    }
  }

  /** Tools that were denied, unless the agent then got on by other means. */
  get blockingDenials(): string[] {
    const denials = this.result?.permission_denials ?? [];
    const blocking = denials.filter((denial) => this.recentFailures.has(denial.tool_use_id));
    return [...new Set(blocking.map((denial) => denial.tool_name))];
  }

  get usage(): AgentResult['usage'] {
    // Claude Code makes up a price for a model that it does not know.
    const models = Object.values(this.result?.modelUsage ?? {});
    const isCostGuessed = models.some(({ costBasis }) => costBasis === 'unknown');
    return {
      turns: this.sessionId ? this.replyIds.size : undefined,
      costUsd: isCostGuessed ? undefined : this.result?.total_cost_usd,
      ...this.tokens.total(this.result?.usage),
    };
  }

  private observeSystem(event: SystemEvent): string {
    if (event.subtype === 'api_retry') return '[retrying the model]';
    if (event.subtype !== 'init') return '';
    this.sessionId = event.session_id;
    const server = event.mcp_servers.find(({ name }) => name === this.mcpServerName);
    if (server?.status === 'connected') return '';
    throw new Stop(sidecarProblem('Claude Code', `Its status is "${server?.status ?? 'absent'}".`));
  }

  private observeReply({ message, error }: AssistantEvent): string {
    this.apiError = error ?? undefined;
    // Claude Code words its own errors as replies from this model.
    const isFromModel = message.model !== '<synthetic>';
    if (isFromModel) {
      this.replyIds.add(message.id);
      this.model = message.model;
    }
    const lines = message.content.map(({ type, text = '', id = '', name = '', input }) => {
      if (type === 'text' && isFromModel) this.lastWords = text;
      if (type !== 'tool_use') return text;
      this.toolNamesById.set(id, name);
      const command = name === 'Bash' && input?.command;
      return typeof command === 'string' ? `$ ${command}` : `> ${name} ${JSON.stringify(input)}`;
    });
    return lines.join('\n');
  }

  private observeToolResult({ tool_use_id: id, is_error: failed, content }: Block): string {
    if (!id) return '';
    const name = this.toolNamesById.get(id) ?? '';
    if (failed) this.recentFailures.add(id);
    else if (changingTools.includes(name)) this.recentFailures.clear();

    const text = Array.isArray(content) ? content.map((part) => part.text).join('\n') : content;
    return name === 'Read' && !failed ? '' : (text ?? '');
  }
}
