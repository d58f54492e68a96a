import type { DependencyState, DependencyView, JobView } from '@syrus/contracts';
import { Option } from 'commander';
import { connect } from '../../client/connect';
import { jobPath } from '../../client/paths';
import { type JsonOption, oneLine, report } from '../../client/terminal';

const stateWords: Record<DependencyState, string> = {
  unread: 'not read yet',
  open: 'open, no Job',
  in_progress: 'no pull request yet',
  in_review: 'in review',
  merged: 'merged',
  closed: 'closed',
  abandoned: 'closed unmerged',
  missing: 'not found',
};

function referencesIn(texts: string[]): string[] {
  const words = texts
    .flatMap((text) => text.split(/[\s,]+/))
    .filter((word) => word && word.toLowerCase() !== 'and');
  // An unset shell variable must be refused, not taken for no dependency.
  return words.length > 0 && texts.every((text) => text.trim()) ? words : texts;
}

/** May be repeated, and takes a list with commas. */
export function referencesOption(flag: string, description: string): Option {
  return new Option(
    `${flag} <dependency>`,
    `${description}: JOB-n, '#12' or 'OWNER/NAME#12'`,
  ).argParser((text: string, earlier: string[] = []) => [...earlier, ...referencesIn([text])]);
}

export function describeDependencies({ dependencies }: JobView): string {
  const describe = ({ job, issue, state }: DependencyView): string =>
    `${[job ?? [], issue ?? []].flat().join(' ')} (${stateWords[state]})`;
  return dependencies.map(describe).join(', ');
}

export async function depend(
  name: string,
  texts: string[],
  options: JsonOption & { add?: string[]; drop?: string[]; none?: boolean },
): Promise<void> {
  const { add, drop, none } = options;
  const listsSome = texts.length > 0 || add !== undefined || drop !== undefined;
  if (listsSome === Boolean(none)) {
    throw new Error(
      "Give either --none, or a new list, --add or --drop. Quote '#12', which a shell takes for a comment.",
    );
  }
  const set = none || texts.length > 0 ? referencesIn(texts) : undefined;
  const job = await connect(process.env).patch<JobView>(`${jobPath(name)}/dependencies`, {
    set,
    add,
    drop,
  });
  const isBegun = job.pushedSha !== null || job.phase === 'running';
  report(options, job, () => [
    oneLine(`${job.id} depends on ${describeDependencies(job) || 'nothing'}.`),
    ...(isBegun ? ['Work that is under way or pushed stays on its present base.'] : []),
  ]);
}
