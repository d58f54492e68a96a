import { jobName } from '@syrus/domain';
import { upstreamRefreshes } from '../retries/upstream';
import type { Gate } from './gate';

/** A Job that is refreshed together with its upstream needs the commit that the upstream pushes. */
export const upstreamRefresh: Gate = async ({ intent }, ports) => {
  const refreshes = await upstreamRefreshes(ports, intent);
  const upstream = refreshes.find(({ standing }) => standing !== 'succeeded');
  return (
    upstream && {
      reason: 'dependency',
      message: `It depends on ${jobName(upstream)}, whose base is refreshed first.`,
      fix: `It starts when that succeeds; see \`syrus job why ${jobName(upstream)}\`.`,
    }
  );
};
