import { projections } from './registry';

/** Raise it when a column is added or is filled differently, so that the rows are rebuilt. */
const layoutVersion = 8;

/** Names the code that writes the rows. Rows with another signature are rebuilt. */
export const signature = [
  `layout@${layoutVersion}`,
  ...projections.map(({ decider }) => `${decider.category}@${decider.version}`),
].join(' ');

/** Higher in a later release, since versions only rise. */
export const signatureRank = projections.reduce(
  (sum, { decider }) => sum + decider.version,
  layoutVersion,
);
