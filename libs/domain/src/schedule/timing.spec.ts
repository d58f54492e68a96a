import type { Timing } from '@syrus/contracts';
import fc from 'fast-check';
import { Refusal } from '../decider';
import { nextTick, readTiming } from './timing';

const now = new Date('2030-01-01T00:00:00Z');
const dayMs = 86_400_000;

function ticks(timing: Timing, from: string, count: number): string[] {
  const all = [from];
  while (all.length <= count) all.push(nextTick(timing, new Date(all.at(-1)!))!);
  return all.slice(1).map((time) => time.slice(5, 16));
}

describe('reading a timing', () => {
  it.each([
    '0 9 * * MON-FRI',
    ' 0  9\t* * mon-fri\r\n',
    '\uFEFF0\u00A09 * * Monday – Friday',
    '“0 9 * * MON-FRI”',
    '0 9 * * MON-FRI # on weekdays',
  ])('takes %j for the same line', (cron) => {
    expect(readTiming({ cron }, now)).toEqual({ cron: '0 9 * * MON-FRI', timeZone: 'UTC' });
  });

  it.each([
    ['', 'It has 0 fields, and needs 5'],
    ['0', 'put it in quotes'],
    ['0 0 9 * * *', 'Leave out seconds'],
    ['60 * * * *', 'Its minute cannot be "60". Use 0-59'],
    ['0 24 * * *', 'Its hour cannot be "24"'],
    ['0 0 0 * *', 'Its day of the month cannot be "0"'],
    ['0 0 1 13 *', 'Its month cannot be "13"'],
    ['0 0 * * FUNDAY', 'Its day of the week cannot be "FUNDAY"'],
    ['0 22-2 * * *', 'A range goes upwards'],
    ['5/15 * * * *', 'A step follows * or a range'],
    ['*/0 * * * *', 'Its minute cannot be "*/0"'],
    ['0 0 30 2 *', 'It would never fire'],
    ['@reboot', 'The short forms are'],
    ['CRON_TZ=Europe/Berlin 0 9 * * *', '--time-zone'],
  ])('refuses the cron line %j', (cron, words) => {
    const refusal = readTiming({ cron }, now);
    expect(refusal).toMatchObject({ code: 'invalid', message: expect.stringContaining(words) });
  });

  it.each([
    [' europe/berlin ', 'Europe/Berlin'],
    ['America/New York', 'America/New_York'],
    ['utc', 'UTC'],
  ])('reads the zone %j', (typed, timeZone) => {
    expect(readTiming({ cron: '@DAILY', timeZone: typed }, now)).toEqual({
      cron: '@daily',
      timeZone,
    });
  });

  it.each(['Europe/Berlni', 'BST', '+01:00', ''])('refuses the zone %j', (timeZone) => {
    const { message } = readTiming({ cron: '@daily', timeZone }, now) as Refusal;
    expect(message).toContain(`"${timeZone}" is not an IANA time zone`);
  });

  it.each([
    ['2030-07-01 9:30', '2030-07-01T07:30:00.000Z'],
    ['2030-07-01t09:30z', '2030-07-01T09:30:00.000Z'],
    ['2030-07-01T09:30:15-0400', '2030-07-01T13:30:15.000Z'],
    ['2030-03-31 02:30', '2030-03-31T01:30:00.000Z'],
    ['2030-10-27 02:30', '2030-10-27T00:30:00.000Z'],
  ])('reads the time %j in Berlin', (typed, at) => {
    const timeZone = 'Europe/Berlin';
    expect(readTiming({ at: typed, timeZone }, now)).toEqual({ at, timeZone });
  });

  it.each([
    [{ at: 'tomorrow' }, 'cannot be read'],
    [{ at: '2030-02-30 09:00' }, 'is not on the calendar'],
    [{ at: '2030-31-01 09:00' }, 'is not on the calendar'],
    [{}, 'Give either'],
    [{ at: '2030-02-01 09:00', cron: '@daily' }, 'Give either'],
  ])('refuses %j', (typed, words) => {
    expect((readTiming(typed, now) as Refusal).message).toContain(words);
  });

  it('refuses any line, or stores one that reads the same again and has a next tick', () => {
    const words = '* * * * * 0 1 7 31 */5 1-5 1,2 L LW 15W 5L 1#2 MON +MON feb ? - , / 1.5 :'.split(
      ' ',
    );
    const line = fc.array(fc.constantFrom(...words), { minLength: 5, maxLength: 5 });
    fc.assert(
      fc.property(line, (fields) => {
        const timing = readTiming({ cron: fields.join(' ') }, now);
        if (timing instanceof Refusal) return;
        expect(readTiming(timing, now)).toEqual(timing);
        expect(Date.parse(nextTick(timing, now)!)).toBeGreaterThan(now.getTime());
      }),
      { seed: 4, numRuns: 2000 },
    );
  });
});

describe('the next tick', () => {
  const berlin = (cron: string) => ({ cron, timeZone: 'Europe/Berlin' });

  it('is on either day, when both day fields are set', () => {
    expect(ticks({ cron: '0 0 9 * MON', timeZone: 'UTC' }, '2030-01-01T00:00Z', 3)).toEqual([
      '01-07T00:00',
      '01-09T00:00',
      '01-14T00:00',
    ]);
  });

  it('comes as the clocks go forward, if they leave its time out', () => {
    expect(ticks(berlin('30 2 * * *'), '2030-03-30T00:00Z', 3)).toEqual([
      '03-30T01:30',
      '03-31T01:00',
      '04-01T00:30',
    ]);
  });

  it('comes once for a time that the clocks show twice, however late the first one fired', () => {
    expect(ticks(berlin('30 2 * * *'), '2030-10-26T12:00Z', 1)).toEqual(['10-27T00:30']);
    for (const firedAt of ['00:30', '00:59', '01:00', '01:29'])
      expect(ticks(berlin('30 2 * * *'), `2030-10-27T${firedAt}Z`, 1)).toEqual(['10-28T01:30']);
  });

  it('keeps an hourly line hourly through both changes', () => {
    const hoursFrom = (day: string) =>
      ticks(berlin('15 * * * *'), `2030-${day}T00:00Z`, 3).map((tick) => tick.slice(6));
    expect(hoursFrom('03-31')).toEqual(['00:15', '01:15', '02:15']);
    expect(hoursFrom('10-27')).toEqual(['00:15', '01:15', '02:15']);
  });

  it('gives a daily line one tick a day through any change of the clocks', () => {
    const change = fc.constantFrom(
      ['Europe/Berlin', '2030-03-31'],
      ['Europe/Berlin', '2030-10-27'],
      ['America/New_York', '2030-03-10'],
      ['America/New_York', '2030-11-03'],
      ['America/Santiago', '2030-04-07'],
      ['America/Santiago', '2030-09-08'],
      ['Australia/Lord_Howe', '2030-04-07'],
      ['Australia/Lord_Howe', '2030-10-06'],
    );
    const hour = fc.constantFrom(23, 0, 1, 2, 3);
    fc.assert(
      fc.property(change, hour, fc.nat(59), fc.nat(120), ([timeZone, day], h, m, lateMinutes) => {
        let time = Date.parse(day) - 3 * dayMs;
        const days: number[] = [];
        while (days.length < 6) {
          const tick = new Date(nextTick({ cron: `${m} ${h} * * *`, timeZone }, new Date(time))!);
          days.push(Date.parse(tick.toLocaleDateString('sv', { timeZone })) / dayMs);
          time = tick.getTime() + lateMinutes * 60_000;
        }
        expect(days.map((each) => each - days[0]!)).toEqual([0, 1, 2, 3, 4, 5]);
      }),
      { seed: 4, numRuns: 150 },
    );
  });
});
