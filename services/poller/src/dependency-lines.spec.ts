import fc from 'fast-check';
import { declaredDependencies } from './dependency-lines';

const shop = { fullName: 'acme/shop', webUrl: 'https://forge.test/acme/shop' };
const seeded = { seed: 2030, numRuns: 300 };
const read = (body: string) =>
  declaredDependencies(body, shop)
    .map(({ repository, number }) => `${repository === shop.fullName ? '' : repository}#${number}`)
    .join(' ');

it.each([
  ['Depends on: #12', '#12'],
  ['\uFEFFDEPENDS-ON:#12,#13\r\nblocked\u00A0by : acme/api.js#4.', '#12 #13 acme/api.js#4'],
  ['Intro\nDepends on: #1, #2, and #3 & GH-4\nThen see #5', '#1 #2 #3 #4'],
  ['- **Depends on:** #1\n* __Blocked by__: #2\n1. [x] Depends on #3', '#1 #2 #3'],
  ['⛔ Blocked by: issue #1', '#1'],
  ['Depends on: #1, ACME/Shop#1\nDepends on: #1', '#1'],
  ['Depends on: https://forge.test/acme/shop/issues/7#issuecomment-9.', '#7'],
  ['Depends on: <https://www.forge.test/acme/api/pull/7/files>', 'acme/api#7'],
  ['Depends on: [the API, #2](https://forge.test/acme/api/issues/7/), `#3`', 'acme/api#7 #3'],
  ['Depends on:\n- #1\n- [ ] the API (#2)\n\nSee #3\n- #4', '#1 #2'],
  ['### Depends on\n\n#1\n\n### Related\n\n- #2', '#1'],
  ['### Depends on\n\n_No response_\n\n### Related\n\n#2', ''],
  ['- Depends on:\n  - #1\n- Unlike #2', '#1'],
  ['Depends on: #1,\n#2\n#3 is related', '#1 #2'],
  ['Depends on: #1/#2', '#1 #2'],
  ['Depends on: #1 (split from #2), #3. Also see #4', '#1 #3'],
  ['Depends on: #1, related: #2', '#1'],
  ['Depends on: ~~#1~~ #2 <!-- #3 -->', '#2'],
  ['<!-- List them -->\nDepends on: #1', '#1'],
  ['<details>\n<b>Depends on:</b> #1<br>See #2\n</details>', '#1'],
  ['```\n<!--\n```\nDepends on: #1', '#1'],
])('reads %j as %j', (body, expected) => expect(read(body)).toBe(expected));

it.each([
  '```\nDepends on: #1',
  '````\n```\nDepends on: #1\n```\n````',
  'Example:\n\n    Depends on: #1',
  '`Depends on: #1`',
  '<pre>\nDepends on: #1\n</pre>',
  '> Depends on: #1',
  '- > Depends on: #1',
  '<!--\n\nDepends on: #1',
  'Text <!--\nDepends on: #1\n-->',
  '<div>\n<!--\n\nDepends on: #1\n\n-->\n</div>',
  '<blockquote>\n\nDepends on: #1\n\n</blockquote>',
  'It depends on: #1',
  'Depends on whether #1 is a bug',
  'Depends on: none, unlike #1',
  'Depends on: 12, #0, #1a2b3c, #99999999999999999999',
  'Depends on: https://other.test/acme/shop/issues/1, https://other.test/a/b#2',
  'Depends on: acme/..#1',
])('finds nothing in %j', (body) => expect(read(body)).toBe(''));

const reference = fc
  .tuple(
    fc.integer({ min: 1, max: 99_999 }),
    fc.constantFrom('', 'acme/api', 'a_b/c.d-e'),
    fc.constantFrom('plain', 'url', 'link', 'code'),
  )
  .map(([number, repository, form]) => {
    const meant = `${repository}#${number}`;
    const url = `https://forge.test/${repository || shop.fullName}/issues/${number}`;
    return {
      meant,
      typed: { plain: meant, url, link: `[it](${url})`, code: `\`${meant}\`` }[form],
    };
  });
const line = fc
  .tuple(
    fc.constantFrom('', '- ', '* ', '1. ', '- [ ] ', '## ', '  '),
    fc.mixedCase(fc.constantFrom('depends on', 'depends-on', 'blocked by')),
    fc.constantFrom('X: ', 'X:', '**X:** ', '**X**: ', '_X_:\t'),
    fc.array(reference, { minLength: 1, maxLength: 6 }),
    fc.constantFrom(', ', ',', ' ', ' and ', '; '),
  )
  .map(([start, words, style, references, separator]) => ({
    text: start + style.replace('X', words) + references.map(({ typed }) => typed).join(separator),
    meant: references.map(({ meant }) => meant),
  }));
const block = fc.oneof(
  line,
  fc
    .tuple(line, fc.constantFrom('```\nX\n```', '~~~md\nX\n~~~', '> X', '<!--\nX\n-->'))
    .map(([{ text }, wrapping]) => ({ text: wrapping.replace('X', text), meant: [] as string[] })),
  fc.constant({ text: 'Prose that mentions #7.', meant: [] as string[] }),
);

it('finds exactly the references that were meant, however they are typed', () => {
  fc.assert(
    fc.property(fc.array(block, { maxLength: 6 }), fc.constantFrom('\n', '\r\n'), (blocks, end) => {
      const body = blocks.map(({ text }) => text).join('\n\n');
      const meant = [...new Set(blocks.flatMap((each) => each.meant))];
      expect(read(body.replaceAll('\n', end))).toBe(meant.join(' '));
    }),
    seeded,
  );
});

it('gives only well-formed references, whatever follows the keyword', () => {
  const piece = fc.oneof(
    fc.constantFrom('#', '1', '0', '/', 'a', '..', '(', ')', '`', '<!--', '\n', '- ', ' ', '\0'),
    fc.string({ maxLength: 3 }),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 40, size: 'max' }), (pieces) => {
      for (const { repository, number } of declaredDependencies(
        `Depends on: ${pieces.join('')}`,
        shop,
      )) {
        expect(`${repository}#${number}`).toMatch(/^[\w-][\w.-]*\/(?!\.\.?#)[\w.-]+#[1-9]\d{0,8}$/);
      }
    }),
    seeded,
  );
});
