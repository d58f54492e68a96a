import type { Template, Trigger } from '@syrus/contracts';
import { initial } from './initial';
import { manual } from './manual';
import { refreshBase } from './refresh-base';
import { retry } from './retry';

export const templates: Record<Trigger, Template> = {
  initial,
  manual,
  refresh_base: refreshBase,
  retry,
};
export { gradeLoopName } from './nodes';
