import type { Timing } from '@syrus/contracts';
import { Cron } from 'croner';
import { Refusal } from '../decider';
import { readCronLine, refuseCronLine } from './cron-line';

/** The first tick after `now`. Without a function to call, a `Cron` starts no timer. */
export function nextTick({ cron, at, timeZone }: Timing, now: Date): string | undefined {
  if (cron === undefined) return at !== undefined && new Date(at) > now ? at : undefined;
  return new Cron(cron, { timezone: timeZone, mode: '5-part' }).nextRun(now)?.toISOString();
}

function knownAs(timeZone: string): string | undefined {
  try {
    return new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
  } catch {
    return undefined;
  }
}

function readTimeZone(typed: string): string | Refusal {
  const name = typed.trim().replace(/ +/g, '_');
  if (/^(utc|gmt|z)$/i.test(name)) return 'UTC';
  // Node knows abbreviations too, but not as people mean them: its BST is in Bangladesh.
  const known = name.includes('/') ? knownAs(name) : undefined;
  if (known) return known.toLowerCase() === name.toLowerCase() ? known : name;
  return new Refusal(
    'invalid',
    `${JSON.stringify(typed)} is not an IANA time zone. Give UTC, or a name such as ` +
      'Europe/Berlin or America/New_York, and no abbreviation or offset.',
  );
}

const moment =
  /^(\d{4}-\d\d-\d\d)(?:T|\s+)(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?\s*(Z|UTC|[+-]\d\d:?\d\d)?$/;

function readMoment(typed: string, timeZone: string): string | Refusal {
  const refuse = (fault: string): Refusal =>
    new Refusal('invalid', `The time ${JSON.stringify(typed)} ${fault}`);
  const [, day, hour = '', minute, second = '00', offset] =
    moment.exec(typed.trim().toUpperCase()) ?? [];
  if (!day) {
    return refuse('cannot be read. Write it as "2030-01-31 17:30" or 2030-01-31T17:30+01:00.');
  }
  const local = `${day}T${hour.padStart(2, '0')}:${minute}:${second}`;
  const exact = new Date(local + (offset ?? 'Z').replace('UTC', 'Z'));
  // A date rolls 30 February over into March.
  if (Number.isNaN(exact.getTime()) || !new Date(`${local}Z`).toISOString().startsWith(local)) {
    return refuse('is not on the calendar. The order is year, month, day, and hours are 0-23.');
  }
  if (offset) return exact.toISOString();
  const zoned = new Cron(local, { timezone: timeZone }).getOnce();
  return zoned?.toISOString() ?? refuse(`does not exist in ${timeZone}.`);
}

export interface TypedTiming {
  cron?: string | null;
  at?: string | null;
  timeZone?: string | null;
}

export function readTiming(typed: TypedTiming, now: Date): Timing | Refusal {
  const timeZone = readTimeZone(typed.timeZone ?? 'UTC');
  if (timeZone instanceof Refusal) return timeZone;
  if (typeof typed.at === 'string' && typeof typed.cron !== 'string') {
    const at = readMoment(typed.at, timeZone);
    return at instanceof Refusal ? at : { at, timeZone };
  }
  if (typeof typed.cron !== 'string' || typeof typed.at === 'string') {
    return new Refusal('invalid', 'Give either a cron line (--cron) or one time (--at).');
  }
  const cron = readCronLine(typed.cron);
  if (cron instanceof Refusal) return cron;
  return nextTick({ cron, timeZone }, now)
    ? { cron, timeZone }
    : refuseCronLine(typed.cron, 'It would never fire: its months have no such day.');
}

/** What `typed` leaves out is kept. */
export function changeTiming(timing: Timing, typed: TypedTiming, now: Date): Timing | Refusal {
  const { cron, at } = typed;
  const timeZone = typed.timeZone ?? timing.timeZone;
  if (typeof (cron ?? at) === 'string') return readTiming({ cron, at, timeZone }, now);
  if (timeZone === timing.timeZone) return timing;
  if (timing.cron) return readTiming({ cron: timing.cron, timeZone }, now);
  return new Refusal('invalid', 'To change the zone of a one-shot, give its time (--at) again.');
}
