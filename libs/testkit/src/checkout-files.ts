import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const root = join(__dirname, '../../..');

/** Paths, here and below, are from the checkout's root. */
export function filesIn(folder: string): string[] {
  const paths = readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' });
  return paths.map((path) => join(folder, path));
}

export function sourceIn(...folders: string[]): string[] {
  return folders
    .flatMap(filesIn)
    .filter((path) => /(?<!\.(spec|fixture|contract))\.ts$/.test(path));
}

export function matchesIn(paths: string[], pattern: RegExp): string[] {
  const texts = paths.map((path) => readFileSync(join(root, path), 'utf8'));
  return [...new Set(texts.flatMap((text) => text.match(pattern) ?? []))];
}
