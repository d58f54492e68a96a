import { pbkdf2 } from 'node:crypto';
import { promisify } from 'node:util';
import type { QuotaWindow } from '@syrus/contracts';

const derive = promisify(pbkdf2);
const iterations = 100_000;
const fingerprintBytes = 4;

/** Slow and short, so that it is of little use even for guessing a weak password. */
export class Fingerprinter {
  private last?: { text: string; digest: Promise<Buffer> };

  async of(...identity: (string | undefined)[]): Promise<string> {
    const text = JSON.stringify(identity.map((part) => part?.trim() ?? ''));
    if (this.last?.text !== text) {
      const digest = derive(text, 'syrus-account', iterations, fingerprintBytes, 'sha256');
      this.last = { text, digest };
    }
    return (await this.last.digest).toString('hex');
  }
}

export function quotaWindow(usedPercent: number, resetsAtSeconds?: number | null): QuotaWindow {
  const remainingPercent = Math.min(100, Math.max(0, Math.round((100 - usedPercent) * 10) / 10));
  const reset = new Date((resetsAtSeconds ?? NaN) * 1000);
  return { remainingPercent, ...(reset.getTime() > 0 && { resetsAt: reset.toISOString() }) };
}
