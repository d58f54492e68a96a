import type { IssueReference, RepositoryDescription } from '@syrus/contracts';
import { isOnForge, issueName, issuePattern, writtenIssue } from '@syrus/domain';
import MarkdownIt from 'markdown-it';

type Token = ReturnType<MarkdownIt['parse']>[number];

/** One line as a reader sees it, without its markup. */
interface Line {
  text: string;
  listDepth: number;
}

const markdown = new MarkdownIt({ html: true });
const keyword = /^(?:depends[ -]on|blocked[ -]by)\b ?(:?) ?/i;
const everyReference = new RegExp(String.raw`(?<![\w/.&-])${issuePattern}`, 'gi');
const leadingReference = new RegExp(`^(?:(?:issue|pr) )?${issuePattern}`, 'i');
const wholeReference = new RegExp(`^${issuePattern}$`, 'i');
const checkboxOrSymbol = /^(?:\[[ x]\]|[^\p{L}\p{N}#[("'“‘>])+/iu;
const inertHtml = /<!--[^]*?(-->|$)|<(pre|code|blockquote)\b[^]*?(<\/\2>|$)/gi;
const inertOpening = /^<(?:code|del|s|strike)\b/i;
const inertClosing = /^<\/(?:code|del|s|strike)\b/i;

/** The issues that a description's `Depends on:` and `Blocked by:` lines name, each once. */
export function declaredDependencies(
  body: string,
  { fullName, webUrl }: Pick<RepositoryDescription, 'fullName' | 'webUrl'>,
): IssueReference[] {
  const found = new Map<string, IssueReference>();
  for (const list of dependencyLists(linesOf(body))) {
    for (const match of withoutRemarks(list).matchAll(everyReference)) {
      const written = writtenIssue(match);
      const issue = { repository: written.repository ?? fullName, number: written.number };
      const key = issueName(issue).toLowerCase();
      if (isOnForge(written, webUrl) && !found.has(key)) found.set(key, issue);
    }
  }
  return [...found.values()];
}

/** What follows each keyword. A line that names nothing, or ends in a comma, goes on below. */
function* dependencyLists(lines: Line[]): Generator<string> {
  let open: { line: Line; isHeading: boolean } | undefined;
  for (const line of lines) {
    const [opening, colon] = keyword.exec(line.text) ?? [];
    const list = line.text.slice(opening?.length);
    const isBelow = open?.isHeading && line.listDepth > open.line.listDepth;
    const counts = opening
      ? colon || !list || leadingReference.test(list)
      : isBelow || (open && line.listDepth >= open.line.listDepth && leadingReference.test(list));
    if (counts) yield list;
    if (opening) open = counts ? { line, isHeading: !list } : undefined;
    if (!counts || !(open?.isHeading || /(?:[,&]|\band)$/i.test(list))) open = undefined;
  }
}

/** A later sentence, or words in brackets, may mention an issue that is no dependency. */
function withoutRemarks(list: string): string {
  const [sentence = ''] = list
    .replace(/(#\d+)\/(?=#)/g, '$1 ')
    .replace(/\(([^()]*)\)/g, (_, inside: string) => {
      const words = inside.replace(everyReference, '').replace(/\b(?:and|issues?|prs?)\b/gi, '');
      return /\p{L}/u.test(words) ? ' ' : ` ${inside} `;
    })
    .split(/[.!?] |\b(?:related(?: to)?|see also|blocks|closes|fixes)(?=:| #)/i, 1);
  return /^(?:none|nothing|n\/a)\b/i.test(sentence) ? '' : sentence;
}

function linesOf(body: string): Line[] {
  const lines: Line[] = [];
  let listDepth = 0;
  let quoteDepth = 0;
  /** What ends the comment or element that an earlier block of HTML left open. */
  let awaited: string | undefined;
  for (const token of markdown.parse(body.replace(/^\uFEFF/, ''), {})) {
    if (token.tag === 'li') listDepth += token.nesting;
    if (token.tag === 'blockquote') quoteDepth += token.nesting;
    if (awaited) {
      if (token.content.toLowerCase().includes(awaited)) awaited = undefined;
      continue;
    }
    if (token.type === 'html_block') awaited = missingEnd(token.content);
    for (const text of quoteDepth > 0 ? [] : textOf(token).split('\n')) {
      const plain = text.replace(/\s+/g, ' ').replace(checkboxOrSymbol, '').trim();
      if (plain) lines.push({ text: plain, listDepth });
    }
  }
  return lines;
}

function missingEnd(html: string): string | undefined {
  const [opened, commentEnd, tag, tagEnd] = [...html.matchAll(inertHtml)].at(-1) ?? [];
  if (!opened || commentEnd || tagEnd) return undefined;
  return tag ? `</${tag.toLowerCase()}>` : '-->';
}

function textOf({ type, children, content }: Token): string {
  if (type === 'inline') return inlineText(children ?? []);
  if (type !== 'html_block') return '';
  const [inline] = markdown.parseInline(content.replace(inertHtml, ''), {});
  return inlineText(inline?.children ?? []);
}

function inlineText(tokens: Token[]): string {
  let text = '';
  let isInert = false;
  let isInIssueLink = false;
  for (const token of tokens) {
    const { type, content } = token;
    const html = type === 'html_inline' ? content : '';
    if (type === 's_open' || inertOpening.test(html)) isInert = true;
    if (type === 's_close' || inertClosing.test(html)) isInert = false;
    if (type === 'link_close') isInIssueLink = false;
    if (type.endsWith('break') || /^<br\b/i.test(html)) text += '\n';
    if (isInert || isInIssueLink) continue;

    const target = token.attrGet('href') ?? '';
    isInIssueLink = wholeReference.test(target) && !target.startsWith('#');
    if (isInIssueLink) text += ` ${target} `;
    if (type === 'text') text += content;
    // People put a reference in backticks, but a whole line in them is an example.
    if (type === 'code_inline') text += wholeReference.test(content) ? content : ' code ';
  }
  return text;
}
