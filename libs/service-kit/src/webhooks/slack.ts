import type { WebhookMessage } from '@syrus/contracts';
import { oneLine, shorten } from '@syrus/domain';

const maxSectionLength = 3000;

/** Slack reads only these three as control characters. Escaped, no text can link or mention. */
function escaped(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

function section(words: string): object {
  const text = shorten(escaped(words), maxSectionLength);
  return { type: 'section', text: { type: 'plain_text', text, emoji: false } };
}

export function slackBody({ data: { message, fix, job, repository } }: WebhookMessage): object {
  const heading = job ? `${job.id} in ${repository}: ${oneLine(job.title)}` : repository;
  const sections = [heading, message, fix].flatMap((text) => (text ? section(text) : []));
  const places = { Job: job?.url, 'Pull request': job?.pullRequestUrl, Issue: job?.issueUrl };
  const links = Object.entries(places).flatMap(([label, url]) =>
    url ? `<${escaped(url).replaceAll('|', '%7C')}|${label}>` : [],
  );
  const footer = { type: 'context', elements: [{ type: 'mrkdwn', text: links.join(' · ') }] };
  return {
    text: escaped(heading ? `${heading}\n${message}` : message),
    mrkdwn: false,
    unfurl_links: false,
    blocks: links.length > 0 ? [...sections, footer] : sections,
  };
}
