const tickMs = 1000;

/**
 * Counts its time in short ticks. A plain timer fires on waking wherever the clock runs on through
 * a sleep, as on macOS or in a paused machine. This one loses a tick at most.
 */
export class AwakeTimer {
  private leftMs = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly delayMs: number,
    private readonly action: () => void,
    /** Asked at the end of each tick. If so, that tick is not counted. */
    private readonly wasExcused: () => boolean = () => false,
  ) {
    this.restart();
  }

  restart(): void {
    this.clear();
    this.leftMs = this.delayMs;
    this.tick();
  }

  clear(): void {
    clearTimeout(this.timer);
  }

  private tick(): void {
    const stepMs = Math.min(this.leftMs, tickMs);
    this.timer = setTimeout(() => {
      if (!this.wasExcused()) this.leftMs -= stepMs;
      if (this.leftMs > 0) this.tick();
      else this.action();
    }, stepMs);
  }
}
