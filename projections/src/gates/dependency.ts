import { footingOf } from '@syrus/domain';
import { ancestryOf } from '@syrus/service-kit';
import type { Gate } from './gate';

export const dependency: Gate = async ({ job }, { streams }) =>
  footingOf(job, await ancestryOf(streams, job)).hold;
