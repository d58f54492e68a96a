import { describeOnGitea } from '@syrus/testkit';
import { setScene } from '../harness';
import { button, describeInBrowser, expectUsable, visit } from '../harness/browser';

describeInBrowser('the dashboard', () =>
  describeOnGitea((giteaOf) => {
    it("registers a repository in the first run, and keeps a user's token for it", async () => {
      const gitea = giteaOf();
      await gitea.createRepository('maintainer/app');
      const { token } = await gitea.addToken('maintainer');
      const scene = await setScene({ env: { GITHUB_TOKEN: undefined } });
      await scene.up([]);
      const page = await visit(scene, '/setup');
      const field = (label: string) => page.getByRole('dialog').getByLabel(label);
      await button(page, 'add one from Gitea').click();
      await field('Address').fill(gitea.url);
      await field('Repository').fill(`${gitea.url}/maintainer/app`);
      await field('Token').fill('mistyped');
      await button(page, 'Register').click();
      await page.getByText('Gitea does not accept the token').waitFor();
      await expectUsable(page, 'gitea-register');
      await field('Token').fill(token);
      await button(page, 'Register').click();
      await page.getByText('Gitea accepts the token of maintainer').waitFor();
      await expectUsable(page, 'gitea-setup');

      await page.goto(`${scene.url}/users/admin`);
      await button(page, 'Set Gitea token').click();
      await field('Gitea token').fill(token);
      await button(page, 'Save').click();
      await page.getByText('Set: maintainer').waitFor();
      await expectUsable(page, 'gitea-credentials');
      await button(page, `Delete Gitea token for ${gitea.url}`).click();
      await button(page, 'Delete').click();
      await button(page, 'Set Gitea token').waitFor();
      expect(scene.forge.requests).toEqual([]);
    });
  }),
);
