import type { JobRequest } from '@syrus/contracts';
import { shorten } from '@syrus/domain';
import type { Ports } from '@syrus/service-kit';

const maxDerivedTitleLength = 120;

export function defaultTitle(prompt: string): string {
  return oneLine(shorten(/\S.*/.exec(prompt)?.[0] ?? '', maxDerivedTitleLength));
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** Stores an operator's prompt without its secrets. The title is by default its first line. */
export async function storeRequest(
  { redactor, blobs }: Ports,
  typed: { prompt: string; title?: string },
): Promise<JobRequest> {
  const prompt = redactor.redact(typed.prompt);
  const title = oneLine(redactor.redact(typed.title ?? '')) || defaultTitle(prompt);
  return { title, bodyBlob: await blobs.put(prompt) };
}
