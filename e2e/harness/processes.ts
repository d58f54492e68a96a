import { serviceNames as inStartingOrder } from '@syrus/cli/service-names';
import { until } from '@syrus/testkit';
import type { Ended, Program } from './program';

/** Every service, with the API first, as `Processes` wants them. */
export const serviceNames = ['api', ...inStartingOrder.filter((name) => name !== 'api')];

/** Waits until `syrus up` is ready, and returns its address. */
export function runningAt(program: Program): Promise<string> {
  return until('Syrus is running', () => {
    if (program.hasEnded) throw new Error(`syrus up ended: ${program.stderr}`);
    return /running at (\S+)\n/.exec(program.stdout)?.[1];
  });
}

/** All the processes of one Syrus, which a story treats as one. The first has the API. */
export class Processes {
  constructor(readonly programs: Program[]) {}

  get stdout(): string {
    return this.programs.map(({ stdout }) => stdout).join('');
  }

  get stderr(): string {
    return this.programs.map(({ stderr }) => stderr).join('');
  }

  /** Returns the worst ending. */
  async stop(signal?: NodeJS.Signals): Promise<Ended> {
    const endings = await Promise.all(this.programs.map((program) => program.stop(signal)));
    return endings.find(({ code }) => code !== 0) ?? endings[0]!;
  }
}
