import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import type { AgentResult } from '../ports';
import { quotaWindow } from '../shared/account';
import { maxSessionLogBytes, type Conversation } from '../shared/conversation';
import { parseJson } from '../shared/json-lines';
import { readUntrusted, readUntrustedTail } from '../shared/untrusted-files';

/** Codex keeps a session in a "rollout" file, at `sessions/YEAR/MONTH/DAY/`. */
const dateDepth = 3;

const limitWindow = z.object({ used_percent: z.number(), resets_at: z.number().nullish() });

const tokenUsage = z.object({ input_tokens: z.number(), output_tokens: z.number() });
/** Several times what Codex keeps of one command's output. */
const tailBytes = 256 * 1024;

const entrySchema = z.object({
  type: z.enum(['event_msg', 'turn_context', 'token_usage_record']),
  payload: z.object({
    model: z.string().nullish(),
    info: z.object({ total_token_usage: tokenUsage }).nullish(),
    /** Written before a reply's tools run, where `info` comes after them. */
    thread_token_usage: tokenUsage.nullish(),
    rate_limits: z
      .object({ primary: limitWindow.nullish(), secondary: limitWindow.nullish() })
      .nullish(),
  }),
});

/** What the rollout says and the event stream does not, above all for a Run that was cut short. */
export interface RolloutFacts {
  model?: string;
  /** Since the session began. */
  tokens?: { input_tokens: number; output_tokens: number };
  limitResetsAtSeconds?: number;
  quota?: AgentResult['quota'];
}

export async function restoreRollout(home: string, saved: Conversation): Promise<void> {
  // Codex finds it by id, whatever the date.
  const folder = join(home, 'sessions/2000/01/01');
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, `rollout-2000-01-01T00-00-00-${saved.sessionId}.jsonl`), saved.log);
}

async function rolloutPath(home: string, sessionId: string): Promise<string | undefined> {
  const paths = await filesAtDepth(join(home, 'sessions'), dateDepth);
  return paths.find((candidate) => candidate.endsWith(`${sessionId}.jsonl`));
}

/** Costs the same however long the session is, and may be called while Codex runs. */
export async function latestFacts(home: string, sessionId: string): Promise<RolloutFacts> {
  const path = await rolloutPath(home, sessionId);
  return factsOf(path && (await readUntrustedTail(path, tailBytes)));
}

export async function readRollout(home: string, sessionId: string): Promise<string | undefined> {
  const path = await rolloutPath(home, sessionId);
  const log = path && (await readUntrusted(home, path, maxSessionLogBytes));
  // A killed Codex may have left half a line.
  return log?.slice(0, log.lastIndexOf('\n') + 1);
}

async function filesAtDepth(folder: string, depth: number): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  if (depth === 0) return entries.map((entry) => join(folder, entry.name));
  const folders = entries.filter((entry) => entry.isDirectory());
  const found = folders.map((entry) => filesAtDepth(join(folder, entry.name), depth - 1));
  return (await Promise.all(found)).flat();
}

export function factsOf(log = ''): RolloutFacts {
  const facts: RolloutFacts = {};
  for (const line of log.split('\n')) {
    const payload = parseJson(entrySchema, line)?.payload;
    const { model, info, rate_limits: limits, thread_token_usage: ofThread } = payload ?? {};
    if (model) facts.model = model;
    facts.tokens = ofThread ?? info?.total_token_usage ?? facts.tokens;
    if (limits) {
      const resets = [limits.primary, limits.secondary].map((window) =>
        window && window.used_percent >= 100 ? (window.resets_at ?? 0) : 0,
      );
      facts.limitResetsAtSeconds = Math.max(...resets);
      const windows = [limits.primary, limits.secondary].flatMap((window) =>
        window ? [quotaWindow(window.used_percent, window.resets_at)] : [],
      );
      if (windows.length > 0) facts.quota = windows;
    }
  }
  return facts;
}
