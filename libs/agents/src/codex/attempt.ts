import type { AgentRequest } from '../ports';
import type { Attempt, Conversation } from '../shared/conversation';
import type { InstalledProgram } from '../shared/installed-program';
import { transcribing } from '../shared/json-lines';
import { inlinePrompt } from '../shared/prompt';
import { sandboxModeFor, withToolNames, type CodexHome } from './launch';
import { isSidecarFailure, problemOfSession } from './outcome';
import { factsOf, readRollout, restoreRollout } from './rollout';
import { codexEvent, CodexSession } from './session';
import { UsageWatch } from './usage-watch';

/** One invocation of `codex exec`. */
export async function attemptCodex(
  request: AgentRequest,
  installed: InstalledProgram,
  home: CodexHome,
  saved?: Conversation,
): Promise<Attempt> {
  if (saved) await restoreRollout(home.path, saved);

  const session = new CodexSession(request.limits.maxTurns);
  const watch = new UsageWatch(request, session, home.path, saved);
  const ending = await watch.run({
    ...installed,
    args: [
      ...installed.args,
      ...['exec', '--json', '--skip-git-repo-check'],
      ...['--sandbox', await sandboxModeFor(request, installed, home)],
      // A resumed session would otherwise return to the workspace where it began.
      ...['--cd', request.enclosure.boundary.cwd],
      ...(saved ? ['resume', saved.sessionId] : []),
      '-',
    ],
    env: home.env,
    stdin: withToolNames(await inlinePrompt(request.prompt, home.path), request.mcpServer),
    onStdout: transcribing(
      codexEvent,
      (event) => session.observe(event),
      (text) => request.onTranscript(text),
    ),
  });

  const { sessionId } = session;
  const log = sessionId && (await readRollout(home.path, sessionId));
  const facts = factsOf(log);
  const earlierLength = saved?.sessionId === sessionId ? saved?.log.length : 0;
  return {
    result: {
      problem: problemOfSession(session, ending, facts),
      finalMessage: session.lastWords,
      usage: watch.usageAt(facts),
      quota: factsOf(log?.slice(earlierLength)).quota,
      model: facts.model,
      sessionId,
    },
    log,
    couldNotResume: !sessionId && !ending.problem && !isSidecarFailure(ending),
  };
}
