import { until } from '@syrus/testkit';
import type { Page } from 'playwright-core';
import { config, repositoryName, runsOf, type Scene, startScene } from '../harness';
import { button, describeInBrowser, expectUsable, markup, submit, visit } from '../harness/browser';
import { hire } from '../harness/requests';
import { ask } from '../triage.fixture';

const statusOf = (page: Page) => page.getByRole('region', { name: 'Status' });

async function choose(page: Page, action: string): Promise<void> {
  await button(page, 'Actions').click();
  await page.getByRole('menuitem', { name: action }).click();
}

const afterWorkflow = (scene: Scene, count: number) =>
  scene.jobWhen(`ends Workflow ${count}`, (job) => job.workflows.length === count && !job.busy);

describeInBrowser("the Job page's actions", () => {
  it('retries in each mode, runs by hand once, pauses, cancels and reopens', async () => {
    const grade = { steps: [{ name: 'mended', run: 'test -e mended' }], max_iterations: 1 };
    const scene = await startScene({
      files: config({ grade }),
      agent: 'exit 1',
      env: { SYRUS_RETRY_DELAYS_SECONDS: '3600' },
    });
    scene.labelIssue();
    await scene.jobWhen('waits', ({ wait }) => wait?.reason === 'retry');
    const page = await visit(scene, '/jobs/JOB-1');
    const status = statusOf(page);
    async function retry(mode: string, action = 'Retry', reason = ''): Promise<void> {
      await status.getByRole('button', { name: 'Retry' }).click();
      await page.getByRole('radio', { name: mode }).check();
      await page.getByLabel('Reason').fill(reason);
      await submit(page, action);
    }

    await status.getByText('Waiting to try again').waitFor();
    scene.scriptAgent('date +%N >> change.txt');
    await retry('Resume now');
    await status.getByText('Syrus has stopped trying').waitFor();
    expect(await scene.settled()).toMatchObject({ retry: { mode: 'resume' } });
    await expectUsable(page, 'job-failed');

    await status.getByRole('button', { name: 'Retry' }).click();
    await page.getByRole('radio', { name: 'Move onto the current base' }).check();
    expect(await page.getByRole('radio', { name: 'Resume now' }).count()).toBe(0);
    expect(await page.getByRole('dialog').getByRole('button', { name: 'Retry' }).isDisabled()).toBe(
      true,
    );
    await expectUsable(page, 'job-retry');
    await page.keyboard.press('Escape');

    await retry('Repeat the failed Step');
    await scene.jobWhen('is graded again', (job) => runsOf(job, 'grade')[1] && !job.busy);
    await retry('New Workflow');
    expect((await afterWorkflow(scene, 2)).retry!.mode).toBe('workflow');
    await retry('Start afresh', 'Discard and retry');
    expect((await afterWorkflow(scene, 3)).retry!.mode).toBe('implementation');

    await choose(page, 'Pause');
    await page.getByLabel('Note').fill(markup);
    await submit(page, 'Pause');
    await page.route('**/run', (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await choose(page, 'Manual run');
    await page.getByLabel('Prompt').fill('Look around');
    await button(page, 'Run').click();
    await page.getByRole('dialog').getByText('Syrus did not answer').waitFor();
    await submit(page, 'Run');
    await status.getByText(markup).waitFor();
    await status.getByRole('button', { name: 'Unpause' }).click();
    expect(runsOf(await scene.settled(), 'manual')).toHaveLength(1);

    scene.repository.commit('maintainer', { files: { mended: '' } });
    await retry('Move onto the current base', 'Retry', 'main was mended');
    await status.getByText('Waiting for review').waitFor();
    await page.getByRole('region', { name: 'Properties' }).getByText('main was mended').waitFor();

    await choose(page, 'Cancel the Job');
    await submit(page, 'Cancel the Job');
    await status.getByText('Cancelled').waitFor();
    await status.getByRole('button', { name: 'Reopen' }).click();
    await submit(page, 'Reopen');
    await status.getByText('Waiting for review').waitFor();

    for (let round = 0; round < 30; round += 1) {
      await page.getByLabel('Priority').selectOption(round % 2 ? 'Urgent' : 'Low');
      await scene.jobWhen('has it', ({ priority }) => priority === (round % 2 ? 'urgent' : 'low'));
    }
    await page.reload();
    await button(page, 'Show earlier entries').click();
    const entries = page.getByRole('region', { name: 'Timeline' }).getByRole('listitem');
    await button(page, 'Show earlier entries').waitFor({ state: 'detached' });
    const all = JSON.parse(await scene.text('/jobs/1/timeline?limit=1000')).entries;
    expect(await entries.count()).toBe(all.length);
  });

  it('keeps the last choice of priority, while the same one is still unanswered', async () => {
    const scene = await startScene();
    scene.labelIssue();
    await scene.settled();
    const page = await visit(scene, '/jobs/JOB-1');
    await page.route('**/priority', (route) => route.fetch(), { times: 1 });
    for (const choice of ['Low', 'Urgent', 'Low']) {
      await page.getByLabel('Priority').selectOption(choice);
      await scene.jobWhen(`is ${choice}`, ({ priority }) => priority === choice.toLowerCase());
    }
    expect(await page.getByLabel('Priority').inputValue()).toBe('low');
  });

  it('takes a Job from triage through feedback, a rebase and an override to its merge', async () => {
    const scene = await startScene({
      agent: `case $SYRUS_STEP in
        triage) ${ask};;
        implement) meet working; echo one > change.txt;;
        respond) echo more >> change.txt;;
      esac`,
    });
    const { repository } = scene;
    await scene.syrus('repo', 'set', repositoryName, 'triage=true', 'main_branch_health=false');
    repository.grant('colleague', 'write');
    const issue = scene.labelIssue('Paint the shed', 'Nicely, please.');
    await scene.jobWhen('asks', ({ triage }) => triage);
    const page = await visit(scene, '/jobs/JOB-1');
    const status = statusOf(page);
    await page.getByText('Which colour, @octocat? Closes #9 <!--').waitFor();
    issue.comment('stranger', 'Blue.');
    await page.getByRole('link', { name: 'Comment by @stranger' }).waitFor();
    await expectUsable(page, 'job-triage');
    await button(page, 'Accept').click();
    await page.getByRole('heading', { name: 'round 2' }).waitFor();
    await button(page, 'Skip the questions').click();
    await submit(page, 'Start the work');

    const agent = await scene.meetings.next('working');
    await button(page, 'Give feedback').click();
    await page.getByLabel('What should change?').fill(`Two coats. ${markup}`);
    await expectUsable(page, 'job-feedback');
    await submit(page, 'Send feedback');
    await page.getByText('Held', { exact: true }).waitFor();
    agent.release();
    await button(page, 'Confirm').click();
    await afterWorkflow(scene, 2);
    await page.getByText('Feedback iteration 1 started (confirmed by admin)').waitFor();

    const pull = repository.pullRequest(2);
    pull.review('colleague', { comments: [{ path: 'change.txt', line: 1, body: 'Add trim.' }] });
    pull.comment('stranger', 'Make it pink.');
    const from = (handle: string) => page.getByRole('article', { name: `from @${handle}` });
    await from('stranger').waitFor();
    await from('colleague').getByText('change.txt:1').waitFor();
    await expectUsable(page, 'job-open-feedback');

    const auditor = await visit(scene, '/jobs/1', await hire(scene, 'ida', { role: 'auditor' }));
    await auditor.getByText('Make it pink.').waitFor();
    const main = auditor.getByRole('main');
    const controls = main.getByRole('button', { name: /^(?!Copy)/ }).or(main.getByRole('combobox'));
    expect(await controls.count()).toBe(0);
    await auditor.close();

    await from('stranger').getByRole('button', { name: 'Ignore' }).click();
    await submit(page, 'Ignore');
    await from('colleague').getByRole('button', { name: 'Apply' }).click();
    expect((await afterWorkflow(scene, 3)).feedback).toEqual([]);

    repository.commit('maintainer', { files: { later: '' } });
    await choose(page, 'Rebase');
    await submit(page, 'Rebase');
    const { branch } = await afterWorkflow(scene, 4);
    expect(repository.readFile('later', branch)).toBe('');

    for (const name of ['test', 'deploy'])
      repository.reportCheck('main', { name, state: 'failure' });
    repository.reportCheck(branch, { name: 'test', state: 'failure' });
    await page.getByRole('row', { name: 'test Failed Fails too Inherited' }).waitFor();
    await page.getByText('Failing only on main: deploy').waitFor();
    async function override(): Promise<void> {
      await status.getByRole('button', { name: 'Override inherited failures' }).click();
      await page.getByLabel('Reason').fill('Staging is down');
      await submit(page, 'Override');
      await page.getByText('Overridden by admin').waitFor();
    }
    await override();
    await expectUsable(page, 'job-inherited');
    await button(page, 'Withdraw the override').click();
    await page.getByText('Overridden by admin').waitFor({ state: 'detached' });

    const adaToken = await hire(scene, 'ada', { repositories: [repositoryName] });
    const ada = await visit(scene, '/jobs/JOB-1', adaToken);
    await choose(ada, 'Take over');
    await submit(ada, 'Take over');
    expect((await scene.settled()).owner).toBe('ada');
    await choose(page, 'Change owner');
    await page.getByRole('combobox', { name: 'Owner' }).selectOption('admin');
    await submit(page, 'Assign');

    const approvals = page.getByRole('region', { name: 'Approvals' });
    await ada.getByRole('button', { name: /^Approve/ }).click();
    await approvals.getByText('Approved by ada').waitFor();
    await choose(ada, 'Withdraw my approval');
    await approvals.getByText('Approved by ada').waitFor({ state: 'detached' });
    await ada.getByRole('button', { name: /^Approve/ }).click();
    await approvals.getByText('Approved by ada').waitFor();
    await ada.close();
    await choose(page, 'Withdraw all approvals');
    await submit(page, 'Withdraw all');
    expect((await scene.settled()).review!.approvals).toEqual([]);

    await page.reload();
    await page.getByRole('button', { name: /^Approve/ }).click();
    await until('it is queued', async () => (await scene.text('/queues')).includes('JOB-1'));
    await scene.syrus('queue', 'stop', 'JOB-1');
    await choose(page, 'Override inherited failures');
    await submit(page, 'Override');
    await button(page, 'Resume landing').click();
    await status.getByText('Its change has landed.').waitFor();
  });
});
