import { problemOf, type Problem } from '@syrus/contracts';
import type { AgentProvider, AgentRequest, AgentResult } from '../ports';
import { checkPromptSize } from './prompt';
import { finalMessageOf, firstBytes, lastBytes, redact } from './text';

const maxMessageBytes = 2000;

/** Keeps the port's promises for any provider: failures are results, bounded and free of secrets. */
export function guarded(provider: AgentProvider): AgentProvider {
  return {
    name: provider.name,
    check: () => provider.check(),
    secrets: () => provider.secrets(),
    account: () => provider.account(),
    async run(request) {
      const secretsBefore = await provider.secrets();
      let result: AgentResult;
      try {
        const problem = checkPromptSize(request.prompt) ?? (await provider.check());
        result = problem ? failure(problem, request) : await provider.run(request);
      } catch (error) {
        if (request.enclosure.boundary.signal.aborted) throw error;
        result = failure(problemOf(error), request);
      }
      const secrets = [...secretsBefore, ...(await provider.secrets())];
      return {
        ...result,
        finalMessage: finalMessageOf(result.finalMessage, secrets),
        problem: result.problem && presentable(result.problem, secrets),
      };
    },
  };
}

function failure(problem: Problem, { conversation }: AgentRequest): AgentResult {
  return { problem, finalMessage: '', usage: {}, conversation };
}

/** Of a long message, the start says what failed and the end of the quoted output says why. */
function presentable(problem: Problem, secrets: string[]): Problem {
  const message = redact(problem.message, secrets).trim();
  if (Buffer.byteLength(message) <= maxMessageBytes) return { ...problem, message };
  const start = firstBytes(message, maxMessageBytes / 4);
  return { ...problem, message: `${start} … ${lastBytes(message, maxMessageBytes / 2)}` };
}
