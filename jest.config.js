const { availableParallelism } = require('node:os');
const preset = require('./jest.preset.js');

const { testTimeout, ...common } = preset;

const isLongRun = Boolean(process.env.SYRUS_TEST_LONG);

const longTests = [
  // Each of these takes minutes, installing the package or waiting outages out.
  ...['package', 'cluster-executors', 'cluster-faults', 'cluster-operations'],
  // The services' own specs cover these more cheaply.
  ...['cli-parked', 'feedback', 'fork-review', 'users', 'approvals', 'ci-repair', 'rebasing'],
  ...['triage', 'retries', 'scheduling', 'reconciler', 'dependencies', 'schedules'],
  ...['main-branch-health', 'dashboard/history'],
  ...['workspace', 'large-input', 'job-lifecycle', 'cli-setup', 'dashboard/connection'],
  // It runs in a cluster instead.
  'follow-up',
];

// A story starts seven processes in a cluster, and all of them would take most of an hour.
const quickStories = ['follow-up'];
const allStories = [
  'follow-up',
  'feedback',
  'approvals',
  'ci-repair',
  'rebasing',
  'fork-review',
  'landing',
  'projections',
  'verifying',
  'issue-to-pull-request',
  'job-lifecycle',
  'recovery',
  'forge-faults',
  'grading',
  'workspace',
  'large-input',
  'providers',
  'cli-jobs',
  'scheduling',
  'dependencies',
  'retries',
  'schedules',
  'main-branch-health',
  'limits',
  'users',
  'dashboard/chat',
  'dashboard/job',
];
const patternOf = (name) => `**/e2e/${name}.spec.ts`;

const clusterProject = (setUp) => ({
  ...common,
  displayName: setUp,
  globals: { setUp },
  roots: ['e2e'],
  testMatch: (isLongRun ? allStories : quickStories).map(patternOf),
  setupFilesAfterEnv: ['<rootDir>/e2e/harness/require-cluster.ts'],
});

module.exports = {
  testTimeout,
  // More than there are cores, since many tests wait for a lease, a deadline or the registry.
  maxWorkers: availableParallelism() + 1,
  // Jest leaks each file's modules, and a large process is slow to start children.
  workerIdleMemoryLimit: '500MB',
  testSequencer: '<rootDir>/scripts/slowest-first.js',
  reporters: ['default', '<rootDir>/scripts/totals-reporter.js'],
  projects: [
    {
      ...common,
      displayName: 'main',
      roots: ['contracts', 'libs', 'projections', 'services', 'e2e', 'infra', 'simulation'],
      testMatch: [
        '**/*.spec.ts',
        ...(isLongRun ? [] : longTests).map((name) => `!${patternOf(name)}`),
        ...(isLongRun ? [] : ['!**/*.long.spec.ts']),
      ],
    },
    clusterProject('postgres'),
    ...(isLongRun ? [clusterProject('eventstoredb')] : []),
  ],
};
