import { readFile, statfs } from 'node:fs/promises';
import { availableParallelism, freemem, loadavg } from 'node:os';
import { join } from 'node:path';

export interface Readings {
  /** Work that wants a CPU, per core that it may use, over the last minute. */
  loadPerCore: number;
  availableMemoryBytes: number;
  freeDiskBytes: number;
}

const loadWindowMs = 60_000;

/** Measures the machine or, where a container's limit is tighter, the container. */
export class Gauges {
  private cpuSamples: { atMs: number; wantedMs: number }[] = [];

  constructor(
    private readonly dataDirectory: string,
    private readonly cgroupDirectory: string = '/sys/fs/cgroup',
  ) {}

  async read(nowMs: number): Promise<Readings> {
    const { bavail, bsize } = await statfs(this.dataDirectory);
    // Other systems count their file cache as used, and would always look short.
    const hostMemoryBytes = process.platform === 'linux' ? freemem() : Infinity;
    return {
      loadPerCore:
        (await this.containerLoad(nowMs)) ?? (loadavg()[0] ?? 0) / availableParallelism(),
      availableMemoryBytes: Math.min(hostMemoryBytes, await this.containerMemoryBytes()),
      freeDiskBytes: bavail * bsize,
    };
  }

  /** The load average would be that of the whole host. */
  private async containerLoad(nowMs: number): Promise<number | undefined> {
    const [quota, period] = (await this.cgroupFile('cpu.max')).split(' ').map(Number);
    if (!quota || !period) return undefined;
    const stat = await this.cgroupFile('cpu.stat');
    const wantedMs = (field(stat, 'usage_usec') + field(stat, 'throttled_usec')) / 1000;
    this.cpuSamples = this.cpuSamples.filter(({ atMs }) => nowMs - atMs <= loadWindowMs);
    this.cpuSamples.push({ atMs: nowMs, wantedMs });
    return (wantedMs - (this.cpuSamples[0]?.wantedMs ?? 0)) / loadWindowMs / (quota / period);
  }

  private async containerMemoryBytes(): Promise<number> {
    const limitBytes = Number(await this.cgroupFile('memory.max'));
    if (!limitBytes) return Infinity;
    const reclaimableBytes = field(await this.cgroupFile('memory.stat'), 'inactive_file');
    return limitBytes - Number(await this.cgroupFile('memory.current')) + reclaimableBytes;
  }

  /** Empty outside a container. */
  private cgroupFile(name: string): Promise<string> {
    return readFile(join(this.cgroupDirectory, name), 'utf8').catch(() => '');
  }
}

function field(stat: string, name: string): number {
  return Number(new RegExp(`^${name} (\\d+)$`, 'm').exec(stat)?.[1] ?? 0);
}
