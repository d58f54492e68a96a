export { Overtaken } from './cursor';
export type { ReadModelDatabase } from './database/connection';
export * from './database/postgres';
export * from './database/sqlite';
export * from './gates';
export * from './read-models';
export { signatureRank } from './signature';
export type { RunRow } from './workflows/runs';
export * from './writer';
