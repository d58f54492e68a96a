import { rm } from 'node:fs/promises';
import type { PracticeForge } from '@syrus/practice-forge';
import { temporaryDirectory } from '../temporary';
import type { TrafficCheck } from './traffic-check';

let sharedCheck: TrafficCheck | undefined;

/** The practice forge, whose `close()` throws if any REST traffic was not as GitHub describes. */
export async function startGitHub(host?: string): Promise<PracticeForge> {
  // Loaded here, so that the many tests without a forge do not pay for Express and ajv.
  const { startPracticeForge } = await import('@syrus/practice-forge');
  const { TrafficCheck } = await import('./traffic-check');

  const violations = new Set<string>();
  const directory = temporaryDirectory();
  const forge = await startPracticeForge({
    directory,
    host,
    onExchange(exchange) {
      try {
        sharedCheck ??= new TrafficCheck();
        for (const violation of sharedCheck.violations(exchange)) violations.add(violation);
      } catch (error) {
        violations.add(`${exchange.method} ${exchange.path} was not checked: ${String(error)}`);
      }
    },
  });

  const stop = forge.close.bind(forge);
  forge.close = async () => {
    await stop();
    await rm(directory, { recursive: true, force: true, maxRetries: 3 });
    if (violations.size > 0) {
      const list = [...violations].join('\n');
      throw new Error(`Traffic departed from GitHub's OpenAPI description:\n${list}`);
    }
  };
  return forge;
}
