import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';

/**
 * Node's arguments for running the built program without finding and compiling 2,000 library
 * files, which is two thirds of a service's start. The tests start hundreds of services.
 */
export function quickStart(syrusPath: string): string[] {
  const bundle = join(dirname(syrusPath), 'quick-start', 'bundle.js');
  const bundledAt = statSync(bundle, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (bundledAt < statSync(syrusPath).mtimeMs) {
    execFileSync(process.execPath, [join(__dirname, 'bundle.js'), bundle]);
  }
  return [join(__dirname, 'run.js'), bundle];
}
