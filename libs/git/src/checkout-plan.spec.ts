import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Files, type PracticeRepository, startPracticeForge } from '@syrus/practice-forge';
import { temporaryDirectory } from '@syrus/testkit';
import { problemFrom, sandboxModes, Site } from './git.fixture';

const site = new Site();
const modes = sandboxModes();
const [mode] = modes;

function linkTo(library: PracticeRepository, url = library.cloneUrl): Files {
  return {
    '.gitmodules': `[submodule "the lib"]\n\tpath = vendor/lib\n\turl = ${url}\n`,
    'vendor/lib': { submodule: library.head()! },
  };
}

function loginsAt({ fullName }: PracticeRepository, forge = site.forge) {
  const requests = forge.requests.filter(({ path }) => path.startsWith(`/${fullName}.git/`));
  return [...new Set(requests.map(({ login }) => login))];
}

test.each(modes)('nested private submodules are present (sandbox %s)', async (deskMode) => {
  const inner = site.repository({ 'inner.txt': 'inner' });
  const outer = site.repository(linkTo(inner, `git@127.0.0.1:${inner.fullName}.git`));
  const project = await site.project(linkTo(outer, `../../${outer.fullName}.git`));
  inner.commit('maintainer', { files: { 'inner.txt': 'newer than the pinned one' } });

  const desk = await project.checkOut(deskMode);

  expect(desk.read('vendor/lib/vendor/lib/inner.txt')).toBe('inner');
  // Set-up scripts often run this, and it has no credential.
  expect(await desk.shell('git submodule update --init --recursive; git status -s')).toBe('');
});

test('edits and residue in a submodule are not committed, and reset undoes the edits', async () => {
  const desk = await (await site.project(linkTo(site.repository()))).checkOut(mode);
  await desk.shell('echo built > vendor/lib/out');
  expect(await desk.workspace.markResidue()).toEqual(['vendor/lib/out']);
  await desk.shell('echo edited > vendor/lib/a.txt; touch mine');

  expect(await desk.committedFiles()).toEqual(['mine']);
  await desk.reset();

  expect([desk.read('vendor/lib/a.txt'), desk.read('vendor/lib/out')]).toEqual(['a\n', 'built\n']);
});

test('reset follows a submodule to another commit, and to its removal', async () => {
  const library = site.repository();
  const project = await site.project(linkTo(library));
  const desk = await project.checkOut(mode);

  library.commit('maintainer', { files: { 'a.txt': 'newer' } });
  desk.checkout.commit = await project.change('work', linkTo(library));
  await desk.reset();
  expect(desk.read('vendor/lib/a.txt')).toBe('newer');

  desk.checkout.commit = await project.change('work', { '.gitmodules': null, 'vendor/lib': null });
  await desk.reset();
  expect(existsSync(join(desk.root, 'vendor'))).toBe(false);
});

test('a URL changed on the branch gets no credential', async () => {
  const secret = site.repository({ 'secret.txt': 'secret' });
  const project = await site.project(linkTo(site.repository()));
  const commit = await project.change('work', linkTo(secret));

  expect(await problemFrom(project.checkOut(mode, { commit }))).toEqual({
    code: 'checkout_incomplete',
    message: expect.stringContaining('The submodule vendor/lib could not be fetched'),
    fix: expect.stringContaining('that the default branch declares'),
  });
  expect(loginsAt(secret)).toEqual([undefined]);
});

test("a URL changed on a parent's branch gets no credential", async () => {
  const secret = site.repository({ 'secret.txt': 'secret' });
  const project = await site.project(linkTo(site.repository()));
  const commit = await project.change('parent', linkTo(secret));
  const stacked = { commit, baseCommit: commit, trustedCommit: await project.fetch() };

  expect((await problemFrom(project.checkOut(mode, stacked))).code).toBe('checkout_incomplete');
  expect(loginsAt(secret)).toEqual([undefined]);
});

test("a URL changed in a submodule's own branch gets no credential", async () => {
  const secret = site.repository({ 'secret.txt': 'secret' });
  const library = site.repository();
  const project = await site.project(linkTo(library));
  library.commit('maintainer', { files: linkTo(secret) });
  const commit = await project.change('work', linkTo(library));

  expect((await problemFrom(project.checkOut(mode, { commit }))).code).toBe('checkout_incomplete');
  expect(loginsAt(secret)).toEqual([undefined]);
});

test('another origin gets no credential, even from the base', async () => {
  const other = await startPracticeForge({ directory: temporaryDirectory() });
  try {
    other.addAccount('maintainer', { token: site.token });
    const library = other.createRepository('maintainer/library');
    const project = await site.project(linkTo(library));

    expect((await problemFrom(project.checkOut(mode))).code).toBe('checkout_incomplete');
    expect(loginsAt(library, other)).toEqual([undefined]);
  } finally {
    await other.close();
  }
});

test("a path on the executor's disk is refused", async () => {
  const library = site.repository();
  const project = await site.project(linkTo(library, library.gitDirectory));
  expect(await problemFrom(project.checkOut(mode))).toMatchObject({
    code: 'checkout_incomplete',
    message: expect.stringContaining('local paths and other transports are not fetched'),
  });
});

test('a commit that was never pushed is named', async () => {
  const submodule = '1'.repeat(40);
  const project = await site.project({ ...linkTo(site.repository()), 'vendor/lib': { submodule } });
  expect(await problemFrom(project.checkOut(mode))).toMatchObject({
    code: 'checkout_incomplete',
    message: expect.stringMatching(/The submodule vendor\/lib .*1{40}/s),
  });
});

test('an outage of the forge is not blamed on the submodule', async () => {
  const library = site.repository();
  const project = await site.project(linkTo(library));
  site.forge.faults.status({ path: new RegExp(`${library.fullName}\\.git`) }, 502);
  expect((await problemFrom(project.checkOut(mode))).code).toBe('forge_unavailable');
});

test('a gitlink that nothing declares stays an empty folder', async () => {
  const project = await site.project({ stray: { submodule: '1'.repeat(40) } });
  const desk = await project.checkOut(mode);
  await desk.shell('touch mine');
  expect(await desk.committedFiles()).toEqual(['mine']);
});
