import { statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { removeTemporaryDirectories, temporaryDirectory } from '@syrus/testkit';
import { Gauges } from './readings';
import { shortagesOf } from './shortages';

afterAll(removeTemporaryDirectories);

function cgroup() {
  const directory = temporaryDirectory();
  return {
    directory,
    gauges: new Gauges(directory, directory),
    write(files: Record<string, string>) {
      for (const name in files) writeFileSync(join(directory, name), `${files[name]}\n`);
    },
  };
}

it("takes a container's memory limit, and counts its idle file cache as available", async () => {
  const { gauges, write } = cgroup();
  write({
    'memory.max': '1000000',
    'memory.current': '990000',
    'memory.stat': 'anon 900000\nactive_file 40000\ninactive_file 50000',
  });
  expect((await gauges.read(0)).availableMemoryBytes).toBe(60_000);
});

it("holds a container's used and throttled time against its quota, for a minute", async () => {
  const { gauges, write } = cgroup();
  const loadAt = async (seconds: number, used: number, throttled: number) => {
    const stat = `usage_usec ${used * 1e6}\nnr_throttled 7\nthrottled_usec ${throttled * 1e6}`;
    write({ 'cpu.max': '50000 100000', 'cpu.stat': stat });
    return (await gauges.read(seconds * 1000)).loadPerCore;
  };
  expect(await loadAt(0, 500, 500)).toBe(0);
  expect(await loadAt(60, 530, 590)).toBe(4);
  expect(await loadAt(120, 530, 590)).toBe(0);
});

it('measures the machine where a container has no limits', async () => {
  const { gauges, write, directory } = cgroup();
  write({ 'cpu.max': 'max 100000', 'memory.max': 'max', 'memory.current': '5' });
  const { loadPerCore, availableMemoryBytes, freeDiskBytes } = await gauges.read(0);
  const { blocks, bsize } = statfsSync(directory);
  expect(loadPerCore).toBeGreaterThanOrEqual(0);
  expect(availableMemoryBytes).toBeGreaterThan(1_000_000);
  expect(freeDiskBytes > 0 && freeDiskBytes <= blocks * bsize).toBe(true);
});

it('names what is past its threshold, and takes 0 for off', () => {
  const readings = { loadPerCore: 3, availableMemoryBytes: -1, freeDiskBytes: 10 };
  const short = (maxLoadPerCore: number, minMemoryBytes: number, minDiskBytes: number) =>
    shortagesOf(readings, { maxLoadPerCore, minMemoryBytes, minDiskBytes });
  expect(short(2, 1, 11)).toEqual(['CPU', 'memory', 'disk']);
  expect(short(3, 1, 10)).toEqual(['memory']);
  expect(short(0, 0, 0)).toEqual([]);
});
