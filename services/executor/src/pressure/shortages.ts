import type { Settings, Shortage } from '@syrus/service-kit';
import type { Readings } from './readings';

/** A threshold of 0 is off. */
export function shortagesOf(readings: Readings, limits: Settings['pressure']): Shortage[] {
  const isShort: Record<Shortage, boolean> = {
    CPU: limits.maxLoadPerCore > 0 && readings.loadPerCore > limits.maxLoadPerCore,
    memory: limits.minMemoryBytes > 0 && readings.availableMemoryBytes < limits.minMemoryBytes,
    disk: readings.freeDiskBytes < limits.minDiskBytes,
  };
  return (Object.keys(isShort) as Shortage[]).filter((resource) => isShort[resource]);
}
