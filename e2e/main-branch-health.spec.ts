import { until } from '@syrus/testkit';
import { repositoryName, startScene } from './harness';

it('repairs a red default branch, and shows its health and an override', async () => {
  const scene = await startScene({ agent: 'grep "^Check:" <<< "$prompt" > fix.txt' });
  const repo = (command: string, ...args: string[]) =>
    scene.run(['repo', command, repositoryName, ...args]);
  scene.repository.reportCheck('main', { name: 'unit tests', state: 'failure' });

  const job = await scene.settled();
  expect(scene.repository.readFile('fix.txt', job.branch)).toBe('Check: unit tests\n');
  expect((await repo('health')).stdout).toMatch(
    /^main of acme\/widgets is red\. Landing is held\.\n.*Failing +unit tests http.*Repair +JOB-1 implemented/s,
  );
  expect((await repo('override', '--reason', 'A hotfix\r\nis due')).stdout).toMatch(
    /is red\. Landing is not held\..*Override +A hotfix is due \(admin, /s,
  );
  expect((await repo('override', '--clear')).stdout).toContain('Landing is held.');

  scene.repository.pullRequest(job.prNumber!).merge('maintainer');
  scene.repository.reportCheck('main', { name: 'unit tests', state: 'success' });
  await until('it is green', async () =>
    (await scene.text(`/repositories/${repositoryName}/health`)).includes('"health":"green"'),
  );
  expect(await scene.jobs()).toHaveLength(1);
});
