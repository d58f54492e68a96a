import { type Advert, advertiseExecutor, type Ports, withdrawAdvert } from '@syrus/service-kit';
import type { ExecutorOptions } from './host';
import { Gauges } from './pressure/readings';
import { shortagesOf } from './pressure/shortages';

/** Measures what this executor can do, and tells the other services. */
export class Advertiser {
  current: Advert;
  private readonly gauges: Gauges;
  private isWithdrawn = false;

  constructor(
    private readonly ports: Ports,
    private readonly options: ExecutorOptions,
  ) {
    const { executorLabels: labels, maxRuns: slots, dataDirectory } = ports.settings;
    const { defaultAgent } = options;
    const id = ports.instanceId;
    this.current = { id, labels, slots, defaultAgent, shortages: [], usableAgents: [] };
    this.gauges = new Gauges(dataDirectory);
  }

  get isUnderPressure(): boolean {
    return this.current.shortages.length > 0;
  }

  async renew(): Promise<void> {
    const { settings, clock, log } = this.ports;
    const readings = await this.gauges.read(clock.now().getTime());
    const shortages = shortagesOf(readings, settings.pressure);
    if (String(shortages) !== String(this.current.shortages)) {
      if (shortages.length === 0) log.info(readings, 'This executor is no longer under pressure.');
      else log.warn(readings, `This executor is short of ${shortages.join(' and ')}.`);
    }
    const accounts: Record<string, string> = {};
    for (const [name, provider] of this.options.providers) {
      if (!(await provider.check())) accounts[name] = await provider.account();
    }
    this.current = { ...this.current, shortages, usableAgents: Object.keys(accounts), accounts };
    if (!this.isWithdrawn) await advertiseExecutor(this.ports, this.current);
  }

  /** So that no other executor leaves Runs to this one. Failing that, the advert expires. */
  withdraw(): void {
    this.isWithdrawn = true;
    withdrawAdvert(this.ports, this.current.id).catch(() => undefined);
  }
}
