import { type MigrationInterface, type QueryRunner, Table, type TableColumnOptions } from 'typeorm';

const column = (name: string, type: string = 'text'): TableColumnOptions =>
  type === 'text' ? { name, type, collation: 'BINARY' } : { name, type };
const optional = (name: string, type?: string): TableColumnOptions => ({
  ...column(name, type),
  isNullable: true,
});
const primary = (name: string, type?: string): TableColumnOptions => ({
  ...column(name, type),
  isPrimary: true,
});
const id = primary('id');
const state = [id, column('ordinal', 'integer'), column('revision', 'integer'), column('json')];

function table(
  name: string,
  columns: TableColumnOptions[],
  indices: Record<string, string[]> = {},
): Table {
  const named = Object.entries(indices).map(([name, columnNames]) => ({ name, columnNames }));
  return new Table({ name, columns, indices: named });
}

const tables = (): Table[] => [
  table('projection_rebuilds', [
    primary('number', 'integer'),
    column('reason'),
    column('state'),
    column('requestedAt'),
    optional('finishedAt'),
    column('eventsDone', 'integer'),
    optional('eventsTotal', 'integer'),
    optional('rowsCompared', 'integer'),
    optional('rowsDiffering', 'integer'),
    { name: 'examples', type: 'text' },
    optional('lastError'),
  ]),
  table('projection_cursors', [
    primary('side'),
    optional('position'),
    column('events', 'integer'),
    column('stream'),
    column('revision', 'integer'),
    column('hash'),
    column('signature'),
  ]),
  table('read_users', state),
  table('read_repositories', [...state, column('name'), column('removed', 'boolean')]),
  table(
    'read_schedules',
    [...state, column('name'), column('removed', 'boolean'), optional('dueAt')],
    { read_schedules_due: ['dueAt'] },
  ),
  table(
    'read_jobs',
    [
      ...state,
      column('number', 'bigint'),
      column('repositoryId'),
      column('branch'),
      optional('intentId'),
      optional('prunableSince'),
      column('withdrawing', 'boolean'),
      column('open', 'boolean'),
      column('watched', 'boolean'),
      column('paused', 'boolean'),
    ],
    {
      read_jobs_by_number: ['number'],
      read_jobs_by_intent: ['intentId'],
      read_jobs_prunable: ['prunableSince'],
      read_jobs_withdrawing: ['withdrawing'],
      read_jobs_by_branch: ['repositoryId', 'branch'],
      read_jobs_watched: ['repositoryId', 'watched'],
    },
  ),
  table(
    'read_intents',
    [
      ...state,
      column('repositoryId'),
      column('jobId'),
      column('unitState'),
      column('recordedAt'),
      column('rank', 'integer'),
      column('exempt', 'boolean'),
      optional('holdReason'),
      optional('dueAt'),
    ],
    {
      read_intents_by_age: ['unitState', 'repositoryId', 'recordedAt', 'ordinal'],
      read_intents_by_rank: ['unitState', 'repositoryId', 'rank', 'recordedAt', 'ordinal'],
      read_intents_exempt: ['unitState', 'repositoryId', 'exempt'],
      read_intents_by_job: ['jobId'],
      read_intents_by_ordinal: ['ordinal'],
      read_intents_due: ['dueAt'],
    },
  ),
  table('read_dependencies', [id, column('jobId'), column('parentId')], {
    read_dependencies_by_parent: ['parentId'],
  }),
  table('read_pools', [...state, column('inUse', 'boolean')]),
  table(
    'read_findings',
    [...state, column('checkName'), column('state'), column('repositoryId'), column('jobId')],
    {
      read_findings_by_age: ['ordinal'],
      read_findings_by_job: ['jobId'],
      read_findings_by_state: ['state', 'checkName'],
    },
  ),
  table('read_provider_accounts', state),
  table(
    'read_spend',
    [
      id,
      column('repositoryId'),
      column('jobId'),
      column('day'),
      column('microUsd', 'bigint'),
      column('lacksUsd', 'integer'),
      column('tokens', 'bigint'),
      column('lacksTokens', 'integer'),
    ],
    { read_spend_by_job: ['jobId'], read_spend_by_day: ['repositoryId', 'day'] },
  ),
  table('read_checkpoints', [id, column('blob'), column('jobId')], {
    read_checkpoints_by_blob: ['blob'],
    read_checkpoints_by_job: ['jobId'],
  }),
  table('read_workflows', [...state, column('subjectId')], {
    read_workflows_by_subject: ['subjectId'],
  }),
  table(
    'read_runs',
    [
      id,
      column('workflowId'),
      column('intentId'),
      column('subjectId'),
      column('repositoryId'),
      column('state'),
      column('queuedAt'),
      column('turn'),
      column('exempt', 'boolean'),
      optional('startedAt'),
      optional('executorId'),
      optional('bootId'),
    ],
    { read_runs_by_state: ['state', 'turn'] },
  ),
];

export class CreateReadModels implements MigrationInterface {
  /** TypeORM orders migrations by the 13 digits that end their names. */
  readonly name = 'CreateReadModels1798156800000';

  async up(runner: QueryRunner): Promise<void> {
    if (runner.dataSource.options.type === 'postgres') {
      await runner.query('CREATE COLLATION IF NOT EXISTS "BINARY" FROM "C"');
    }
    for (const created of tables()) await runner.createTable(created);
    await runner.query(`INSERT INTO projection_cursors VALUES ('live', NULL, 0, '', 0, '', '')`);
  }

  async down(runner: QueryRunner): Promise<void> {
    for (const created of tables()) await runner.dropTable(created);
  }
}
