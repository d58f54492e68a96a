import { manualHold } from '@syrus/domain';
import type { Gate } from './gate';

/** A wider pause holds the pool, which costs one event however many Units wait. */
export const jobPause: Gate = ({ job }) => manualHold({ job })?.hold;
