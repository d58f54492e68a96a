import { config, runsOf, startScene } from './harness';

it("stacks a child that was labelled first on its parent's branch", async () => {
  const steps = [
    { name: 'parent', run: 'true', when_files_changed: ['parent.txt'] },
    { name: 'child', run: 'test -e parent.txt', when_files_changed: ['child.txt'] },
  ];
  const scene = await startScene({
    files: config({ grade: { steps, max_iterations: 1 } }),
    // The parent switches the graders off, which must not hold for what is stacked on it.
    agent: `case $prompt in
      *'Be the child'*) touch child.txt ;;
      *'Be the parent'*) touch parent.txt; echo '{}' > .syrus.yml ;;
    esac`,
  });
  const { repository } = scene;
  const parent = repository.openIssue('maintainer', { title: 'Be the parent' });
  scene.labelIssue('Be the child', 'Soon.\r\n\r\n- **Depends on:** #1');
  await scene.jobWhen('is held', ({ wait }) => wait?.reason === 'dependency');
  expect(await scene.syrus('job', 'why', '1')).toContain('#1, which is open and has no Job');

  parent.label('maintainer', 'syrus');
  const child = await scene.settled();
  const pull = repository.pullRequest(child.prNumber!);
  expect(pull.baseBranch).toBe('syrus/issue-1-2');
  expect(pull.changedFiles()).toEqual(['child.txt']);
  expect((await scene.text('/jobs/1/diff')).match(/^diff .*/gm)).toEqual([
    'diff --git a/child.txt b/child.txt',
  ]);
  expect(runsOf(child, 'grade')[0]!.graders).toMatchObject([
    { name: 'parent', result: 'skipped' },
    { name: 'child', result: 'passed' },
  ]);
  expect(await scene.syrus('job', 'show', '1')).toMatch(
    /Depends on +JOB-2 acme\/widgets#1 \(in review\)\nStacked on +syrus\/issue-1-2 \(JOB-2\)/,
  );
  const cycle = await scene.run(['job', 'depend', '2', '--add', '#2']);
  expect(cycle).toMatchObject({ code: 1, stderr: expect.stringContaining('JOB-2 → JOB-1') });
});
