import type { Files } from '@syrus/practice-forge';
import { author, Site } from './git.fixture';

const site = new Site();
const lines = 'one\ntwo\nthree\nfour\nfive\n';

async function merged(start: Files, ours: Files, theirs: Files) {
  const project = await site.project(start);
  const head = await project.change('work', ours);
  const onto = await project.change('main', theirs);
  const request = { head, onto, parents: [onto], message: 'Moved', author };
  return { project, head, onto, ...(await project.mirror.merge(request)) };
}

it('joins changes that do not conflict, under the given parents', async () => {
  const { project, commit, conflicts, onto } = await merged(
    { a: lines },
    { a: lines.replace('one', 'ours') },
    { a: lines.replace('five', 'theirs') },
  );
  expect(conflicts).toBeUndefined();
  expect(project.git('show', `${commit}:a`)).toBe('ours\ntwo\nthree\nfour\ntheirs');
  expect(project.git('log', '-1', '--format=%P', commit)).toBe(onto);
});

it('leaves out what came before `since`, as the commits of a squashed parent', async () => {
  const project = await site.project({ a: lines });
  const since = await project.change('work', { a: lines.replace('one', 'draft') });
  const head = await project.change('work', { own: '1' });
  const onto = await project.change('main', { a: lines.replace('one', 'final') });
  const request = { head, onto, parents: [onto], message: 'Moved', author };

  expect((await project.mirror.merge(request)).conflicts?.paths).toEqual(['a']);
  const { commit, conflicts } = await project.mirror.merge({ ...request, since });
  expect([conflicts, await project.mirror.changedFiles(onto, commit)]).toEqual([
    undefined,
    ['own'],
  ]);
  expect(await project.mirror.listCommits(head, [onto, since, 'f'.repeat(40)])).toEqual([
    { commit: head, parent: since },
  ]);
});

it('commits conflicts with their markers, and finds any that a repair leaves', async () => {
  const [odd, guide] = ['sp ace:é\n.txt', 'Title\n=======\n<<<<<<< an example\n'];
  const { project, commit, conflicts } = await merged(
    { [odd]: 'start\r\n', guide, gone: lines },
    { [odd]: 'ours\r\n', gone: `${lines}six\n` },
    { [odd]: 'theirs\r\n', gone: null },
  );
  expect(conflicts!.paths).toEqual(['gone', odd]);
  expect(conflicts!.messages[0]).toMatch(/gone deleted in the base and modified in the branch/);
  const marked = project.git('show', `${commit}:${odd}`);
  expect(marked).toMatch(/^<{7} \w+\r\ntheirs\r\n={7}\r\nours\r\n>{7} \w+$/);

  const left = async (files: Files) =>
    project.mirror.unresolvedPaths(await project.change('work', files), conflicts!);
  expect(await project.mirror.unresolvedPaths(commit, conflicts!)).toEqual([odd]);
  expect(await left({ [odd]: 'theirs\r\n=======\r\nours\r\n' })).toEqual([odd]);
  expect(await left({ [odd]: 'both\r\n', moved: marked })).toEqual(['moved']);
  expect(await left({ moved: 'Heading\n=======\n' })).toEqual([]);
});
