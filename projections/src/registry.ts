import { findingProjection } from './findings/findings';
import { intentProjection } from './intents/intents';
import { poolProjection } from './intents/pools';
import { jobProjection } from './jobs/jobs';
import type { Projection, Table } from './projection';
import { providerAccountProjection } from './providers/accounts';
import { repositoryProjection } from './repositories/repositories';
import { scheduleProjection } from './schedules/schedules';
import { userProjection } from './users/users';
import { workflowProjection } from './workflows/workflows';

export const projections: Projection[] = [
  userProjection,
  repositoryProjection,
  scheduleProjection,
  jobProjection,
  intentProjection,
  poolProjection,
  providerAccountProjection,
  findingProjection,
  workflowProjection,
];

export const tables: Table[] = projections.flatMap(({ table, derived = [] }) => [
  table,
  ...derived.map((each) => each.table),
]);
