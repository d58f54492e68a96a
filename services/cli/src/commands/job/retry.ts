import type { JobView } from '@syrus/contracts';
import { type ConfirmOptions, preflightAndConfirm } from '../../client/confirm';
import { connect } from '../../client/connect';
import { jobPath } from '../../client/paths';
import { oneLine, print } from '../../client/terminal';
import { conclude } from './actions';
import { watch } from './watch';

interface Options extends ConfirmOptions {
  mode?: string;
  reason?: string;
  watch?: boolean;
}

export async function retry(names: string[], options: Options): Promise<void> {
  const [path, ...others] = new Set(names.map(jobPath));
  const mode = options.mode?.trim().toLowerCase().replaceAll('-', '_');
  const request = { mode, reason: options.reason };
  if (others.length > 0 && options.watch) {
    throw new Error('--watch follows one Job. Leave it out, and then run `syrus job watch JOB`.');
  }
  if (others.length > 0 || options.confirm !== undefined) {
    const isApplied = await preflightAndConfirm('/retries', { ...request, jobs: names }, options);
    if (isApplied && options.watch && names[0]) await watch(names[0], options);
    return;
  }

  const job = await connect(process.env).post<JobView>(`${path}/retry`, request);
  const message = `is being tried again (${job.retry?.mode}): ${job.retry?.action.slice(0, -1)}`;
  if (options.watch && !options.json) print(oneLine(`${job.id} ${message}.`));
  await conclude(job, options, message);
}
