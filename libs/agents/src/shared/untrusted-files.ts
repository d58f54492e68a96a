import { constants, open, readFile, realpath, stat } from 'node:fs/promises';
import { isWithin } from './paths';

/**
 * Reads a file that an agent could have replaced, while no process of the agent is running.
 * Gives nothing for a link that leaves `realRoot`, a pipe, or a file past the limit.
 * `realRoot` must have been resolved before the agent could replace it too.
 */
export async function readUntrusted(
  realRoot: string,
  path: string,
  maxBytes: number,
): Promise<string | undefined> {
  try {
    const real = await realpath(path);
    if (!isWithin(realRoot, real)) return undefined;
    const status = await stat(real);
    return status.isFile() && status.size <= maxBytes ? await readFile(real, 'utf8') : undefined;
  } catch {
    return undefined;
  }
}

/** The end of a file that a running agent may swap at any moment. Take only figures from it. */
export async function readUntrustedTail(path: string, maxBytes: number): Promise<string> {
  // Opening a pipe would otherwise wait for its writer.
  const flags = constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW;
  const file = await open(path, flags).catch(() => undefined);
  try {
    const status = await file?.stat();
    if (!file || !status?.isFile()) return '';
    const length = Math.min(status.size, maxBytes);
    const read = await file.read(Buffer.alloc(length), 0, length, status.size - length);
    return read.buffer.toString('utf8', 0, read.bytesRead);
  } finally {
    await file?.close();
  }
}
