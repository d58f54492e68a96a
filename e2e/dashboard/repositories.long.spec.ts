import type { Page } from 'playwright-core';
import { repositoryName, type Scene, setScene, startScene } from '../harness';
import {
  button,
  describeInBrowser,
  expectUsable,
  markup,
  openTab,
  visit,
} from '../harness/browser';
import { hire } from '../harness/requests';

const path = `/repositories/${repositoryName}`;
const field = (page: Page, label: string) => page.getByLabel(label, { exact: true });
const read = async (scene: Scene, what: string) => JSON.parse(await scene.text(what));

describeInBrowser('the Repositories pages', () => {
  it('register a repository with a GitHub App', async () => {
    const scene = await setScene();
    await scene.up([]);
    const app = scene.forge.addApp('helper');
    const page = await visit(scene, '/repositories');
    await button(page, 'Register a repository').click();
    await field(page, 'Repository').fill(repositoryName);
    await field(page, 'Act as a GitHub App').check();
    await field(page, 'App ID').fill(app.id);
    expect(await button(page, 'Register').isDisabled()).toBe(true);
    await field(page, 'Private key').fill(app.privateKey);
    await button(page, 'Register').click();
    await page.getByText('helper is not installed on').waitFor();
    await expectUsable(page, 'repositories-register-app');

    app.install(repositoryName);
    await button(page, 'Register').click();
    await button(page, 'Check the token').click();
    await page.getByText('helper[bot] can push').waitFor();
  });

  it('offer an App in the first run, where there is no token', async () => {
    const scene = await setScene({ env: { GITHUB_TOKEN: undefined } });
    await scene.up([]);
    const app = scene.forge.addApp('helper');
    app.install(repositoryName);
    const page = await visit(scene, '/setup');
    await expectUsable(page, 'setup-without-token');
    await button(page, 'add one as a GitHub App').click();
    const dialog = page.getByRole('dialog');
    await dialog.getByLabel('Repository').fill(repositoryName);
    await dialog.getByLabel('App ID').fill(app.id);
    await dialog.getByLabel('Private key').fill(app.privateKey);
    await button(page, 'Register').click();
    await page.getByText('helper[bot] can push').waitFor();
  });

  it('register a repository, override its red branch, pause it and remove it', async () => {
    const scene = await setScene();
    scene.repository.reportCheck('main', { name: markup, state: 'failure' });
    await scene.up([]);
    const page = await visit(scene, '/repositories');
    await page.getByText('No repositories yet').waitFor();
    await button(page, 'Register a repository').click();
    await field(page, 'Repository').fill('acme/none');
    await button(page, 'Register').click();
    await page.getByRole('dialog').getByRole('alert').waitFor();
    await expectUsable(page, 'repositories-register');
    await field(page, 'Repository').fill(repositoryName);
    await button(page, 'Register').click();

    await page.getByText('main is red, so landing is held').waitFor();
    await page.getByText(markup).waitFor();
    await scene.settled();
    await scene.syrus('repo', 'set', repositoryName, 'budget_day_usd=20', 'budget_job_tokens=2M');
    await button(page, 'Land regardless').click();
    await field(page, 'Reason').fill('A hotfix is due');
    await button(page, 'Override').click();
    await page.getByText('An override lets work land').waitFor();
    await page.getByText('At most $20.00 for a day').waitFor();
    await button(page, 'Check the token').click();
    await page.getByText('GitHub accepts the token of maintainer').waitFor();
    await expectUsable(page, 'repository');
    await button(page, 'End the override').click();
    await page.getByText('main is red, so landing is held').waitFor();

    await button(page, 'Pause its work').click();
    await button(page, 'Pause').click();
    await page.getByText(`${repositoryName} is paused`).waitFor();
    const fault = scene.forge.faults.status({ path: /\/issues/ }, 403);
    await page.getByRole('link', { name: 'Repositories' }).click();
    await page.getByText('Cannot be polled').waitFor();
    await page.getByText('Paused', { exact: true }).waitFor();
    await expectUsable(page, 'repositories');
    fault.clear();

    await page.getByRole('link', { name: repositoryName }).click();
    await button(page, 'Remove the repository').click();
    expect(await button(page, 'Remove').isDisabled()).toBe(true);
    await page.getByLabel('to confirm').fill(repositoryName);
    await button(page, 'Remove').click();
    await page.getByText('No repositories yet').waitFor();
  });

  it('save only what was changed, and never show a variable again', async () => {
    const scene = await startScene();
    await scene.syrus('repo', 'set', repositoryName, 'landing_window=4');
    const page = await visit(scene, `${path}?tab=settings`);
    await field(page, 'Model').fill(markup);
    await field(page, 'Triage').check({ force: true });
    await field(page, 'Merge method').selectOption('Squash');
    await field(page, 'Tokens for a day').fill('lots');
    await button(page, 'Reset Landing window').click();
    await scene.syrus('repo', 'set', repositoryName, 'max_ci_repairs=9');
    await button(page, 'Reset CI repairs').waitFor();
    await page.getByText('5 unsaved changes').waitFor();

    await openTab(page, 'Variables');
    await page.getByRole('link', { name: 'Repositories' }).click();
    await page.getByText('Leave without saving?').waitFor();
    await button(page, 'Back').click();
    await openTab(page, 'Settings');
    await button(page, 'Save').click();
    await page.getByText('budget_day_tokens must be').waitFor();
    await field(page, 'Workflows at once').fill('0');
    await page.getByText('Give a whole number from 1 to 100.').waitFor();
    await expectUsable(page, 'repository-settings');
    await field(page, 'Workflows at once').fill('');
    await field(page, 'Tokens for a day').fill('1.5M');
    await page.keyboard.press('Enter');
    await page.getByText('unsaved change').waitFor({ state: 'detached' });
    expect((await read(scene, `${path}/settings`)).chosen).toEqual({
      model: markup,
      triage: true,
      merge_method: 'squash',
      max_ci_repairs: 9,
      budget_day_tokens: 1_500_000,
    });

    await openTab(page, 'Variables');
    await button(page, 'Add a variable').click();
    await field(page, 'Name').fill('NPM_TOKEN');
    await page.getByRole('textbox', { name: 'Value' }).fill('dummy-registry-token');
    await field(page, 'Give it to agents too').check();
    await expectUsable(page, 'repository-variable');
    await button(page, 'Save').click();
    await page.getByText('NPM_TOKEN is set.').waitFor();
    expect(await page.content()).not.toContain('dummy-registry-token');
    await expectUsable(page, 'repository-variables');
    await button(page, 'Replace NPM_TOKEN').click();
    expect(await field(page, 'Give it to agents too').isChecked()).toBe(true);
    await button(page, 'Back').click();
    await button(page, 'Delete NPM_TOKEN').click();
    await button(page, 'Delete').click();
    await page.getByText('No variables').waitFor();
  });

  it('offer an operator and an auditor only what their roles allow', async () => {
    const scene = await startScene();
    const settings = `${path}?tab=settings`;
    const page = await visit(
      scene,
      settings,
      await hire(scene, 'ada', { repositories: [repositoryName] }),
    );
    await field(page, 'Trigger label').fill('robot');
    await button(page, 'Save').click();
    await page.getByText('The settings are saved.').waitFor();
    expect(await field(page, 'Review policy').count()).toBe(0);
    await expectUsable(page, 'repository-settings-operator');
    await openTab(page, 'Overview');
    await button(page, 'Check the token').waitFor();
    expect(await page.getByRole('main').getByRole('button').allInnerTexts()).toEqual([
      'Pause its work',
      'Check the token',
    ]);
    await page.goto('/admin');
    await page.getByText('The rest of this page is for admins and auditors.').waitFor();

    const audit = await visit(scene, settings, await hire(scene, 'eve', { role: 'auditor' }));
    await audit.getByText('robot').waitFor();
    expect(await audit.getByRole('main').locator('input, select').count()).toBe(0);
    const buttons = audit.getByRole('main').getByRole('button', { includeHidden: true });
    expect(await buttons.allTextContents()).toEqual(['Check the token']);
  });
});
