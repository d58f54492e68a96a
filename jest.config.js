const { availableParallelism } = require('node:os');
const preset = require('./jest.preset.js');

const { testTimeout, ...common } = preset;

// A story starts six processes in a cluster, and all of them would take most of an hour.
const quickStories = ['projections'];
const slowStories = [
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
];
const stories = [...quickStories, ...(process.env.SYRUS_TEST_ALL_STORIES ? slowStories : [])];

const clusterProject = (setUp) => ({
  ...common,
  displayName: setUp,
  globals: { setUp },
  roots: ['e2e'],
  testMatch: stories.map((name) => `**/e2e/${name}.spec.ts`),
  setupFilesAfterEnv: ['<rootDir>/e2e/harness/require-cluster.ts'],
});

module.exports = {
  testTimeout,
  // More than there are cores, since many tests wait for a lease, a deadline or the registry.
  maxWorkers: availableParallelism() + 1,
  testSequencer: '<rootDir>/scripts/slowest-first.js',
  reporters: ['default', '<rootDir>/scripts/totals-reporter.js'],
  projects: [
    {
      ...common,
      displayName: 'main',
      roots: ['contracts', 'libs', 'projections', 'services', 'e2e', 'infra'],
      testMatch: ['**/*.spec.ts'],
    },
    clusterProject('postgres'),
    clusterProject('eventstoredb'),
  ],
};
