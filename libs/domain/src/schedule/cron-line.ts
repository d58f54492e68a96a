import { CronPattern } from 'croner';
import { Refusal } from '../decider';

const fields = [
  { name: 'minute', values: '0-59' },
  { name: 'hour', values: '0-23' },
  { name: 'day of the month', values: '1-31' },
  { name: 'month', values: '1-12 or JAN-DEC' },
  { name: 'day of the week', values: '0-7 or SUN-SAT' },
];

const nicknames = ['@hourly', '@daily', '@midnight', '@weekly', '@monthly', '@yearly', '@annually'];

const longNames = `sunday monday tuesday tues wednesday thursday thurs thur friday saturday january
  february march april june july august september sept october november december`.split(/\s+/);

/** Undoes what documents and shells do to a line, and shortens the names of days and months. */
function tidy(typed: string): string {
  return typed
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .replace(/\s#.*$/s, '')
    .replace(/^[\s"'`‘’“”]+|[\s"'`‘’“”]+$/g, '')
    .replace(/\p{Pd}/gu, '-')
    .replace(/\s+/g, ' ')
    .replace(/ ?([,-]) ?(?=[\da-z])/gi, '$1')
    .replace(/[a-z]+/gi, (word) =>
      longNames.includes(word.toLowerCase()) ? word.slice(0, 3) : word,
    );
}

function isAccepted(line: string): boolean {
  try {
    new CronPattern(line, undefined, { mode: '5-part' });
    return true;
  } catch {
    return false;
  }
}

function adviceFor(field: string, values: string): string {
  if (/^\w+\/\d+$/.test(field)) return 'A step follows * or a range, as in */15 or 5-59/15.';
  if (/^\w+-\w+$/.test(field)) {
    return `A range goes upwards within ${values}. Write one that wraps around as two, with a comma.`;
  }
  return `Use ${values}, *, or lists, ranges and steps of them.`;
}

function faultOfCount(count: number): string {
  const names = fields.map(({ name }) => name).join(', ');
  const advice =
    count < fields.length
      ? 'In a shell, put it in quotes, as in "0 9 * * MON-FRI".'
      : 'Leave out seconds, years and commands.';
  return `It has ${count} ${count === 1 ? 'field' : 'fields'}, and needs 5: ${names}. ${advice}`;
}

function faultOf(line: string): string | undefined {
  if (/^(CRON_)?TZ=/i.test(line)) return 'Give the time zone apart from it, with --time-zone.';
  if (line.startsWith('@')) {
    return nicknames.includes(line) ? undefined : `The short forms are ${nicknames.join(', ')}.`;
  }
  const parts = line.split(' ').filter(Boolean);
  if (parts.length !== fields.length) return faultOfCount(parts.length);
  for (const [place, { name, values }] of fields.entries()) {
    const part = parts[place] ?? '';
    const alone = parts.map((_, other) => (other === place ? part : '*')).join(' ');
    if (isAccepted(alone)) continue;
    return `Its ${name} cannot be ${JSON.stringify(part)}. ${adviceFor(part, values)}`;
  }
  return isAccepted(line) ? undefined : 'Its two day fields do not go together.';
}

export function refuseCronLine(typed: string, fault: string): Refusal {
  return new Refusal('invalid', `The cron line ${JSON.stringify(typed)} is not valid. ${fault}`);
}

/** The line in the one spelling that is stored. */
export function readCronLine(typed: string): string | Refusal {
  const tidied = tidy(typed);
  const line = tidied.startsWith('@') ? tidied.toLowerCase() : tidied.toUpperCase();
  const fault = faultOf(line);
  return fault ? refuseCronLine(typed, fault) : line;
}
