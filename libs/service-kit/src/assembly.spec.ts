import type { BusErrorContext } from '@syrus/bus';
import { storeUnavailable } from '@syrus/contracts';
import { ManualClock } from '@syrus/testkit';
import { basicsOf, busReporting } from './assembly';
import { createLogger } from './logger';
import { readSettings } from './settings';

it("masks the passwords and tokens in the stores' URLs, also on their own", () => {
  const settings = readSettings({
    SYRUS_EVENT_STORE_URL: 'esdb://admin:events-password@one.example:2113,two.example:2113',
    SYRUS_DATABASE_URL: 'postgres://syrus:pass%40word@database.example/syrus',
    SYRUS_NATS_URL: 'nats://first-token@one.example,nats://second-token@two.example',
  });
  const text = 'admin events-password pass%40word pass@word first-token second-token';
  expect(basicsOf(settings).redactor.redact(text)).toBe(`admin${' [redacted]'.repeat(5)}`);
});

describe("the log of the bus's failures", () => {
  const outage = storeUnavailable('PostgreSQL', 'refused');

  function setUp() {
    const [clock, lines] = [new ManualClock(), [] as any[]];
    const basics = basicsOf(readSettings({ SYRUS_LOG_FORMAT: 'json' }), clock);
    const write = (line: string) => void lines.push(JSON.parse(line));
    const log = createLogger(basics.settings, basics.redactor, { write });
    const { onError } = busReporting({ ...basics, log });
    const fail = (error: Error, context: Partial<BusErrorContext> = {}) =>
      onError(error, { consumer: 'scheduler', operation: 'handle', willRetry: true, ...context });
    return { clock, lines, fail };
  }

  it('has a line a minute in an outage, for each consumer and operation', () => {
    const { clock, lines, fail } = setUp();
    for (let second = 0; second <= 120; second++, clock.advance(1000)) {
      fail(outage, { revision: second });
      fail(outage, { revision: second, operation: 'advance' });
      fail(outage, { revision: second, consumer: 'relay' });
    }
    expect(lines.map(({ revision }) => revision)).toEqual([0, 0, 0, 60, 60, 60, 120, 120, 120]);
  });

  it('has every other failure, even in an outage, with its correlation id', () => {
    const { lines, fail } = setUp();
    fail(outage);
    fail(new Error('It broke.'), { correlationId: 'abc' });
    fail(new Error('It broke.'), { correlationId: 'abc', willRetry: false });
    expect(lines.slice(1)).toMatchObject([
      { level: 'warn', correlationId: 'abc', msg: expect.stringContaining('again') },
      { level: 'error', correlationId: 'abc', msg: expect.stringContaining('parked') },
    ]);
  });
});
