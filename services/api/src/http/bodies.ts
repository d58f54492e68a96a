import { isUtf8 } from 'node:buffer';
import type { PipeTransform } from '@nestjs/common';
import { type Shape, violations } from '@syrus/contracts';
import { Refusal, shorten } from '@syrus/domain';
import { json, type RequestHandler } from 'express';
import { BadRequest } from './errors';

const maxBodyBytes = 1024 * 1024;
const maxDepth = 8;
const maxMessageLength = 2000;

// Whatever the Content-Type says: `curl -d` calls its JSON a form.
const parse = json({
  limit: maxBodyBytes,
  type: () => true,
  verify(_request, _response, bytes) {
    if (!isUtf8(bytes)) throw new Error('The body is not UTF-8.');
  },
});

/** The parser's own messages quote the body, which may hold a secret. */
export const jsonBodies: RequestHandler = (request, response, next) =>
  parse(request, response, (error?: unknown) => {
    if (!error) return next();
    if ((error as { status?: number }).status === 413) {
      const message = `The request is larger than the limit of 1 MiB (${maxBodyBytes} bytes). Send less.`;
      return next(new BadRequest(413, 'too_large', message));
    }
    next(new BadRequest(400, 'invalid', 'The body cannot be read. Send a JSON object in UTF-8.'));
  });

/** What the validator would overlook, or fail on. */
function checkStructure(value: unknown, depth: number): void {
  if (typeof value !== 'object' || value === null) return;
  if (depth > maxDepth) {
    throw new Refusal('invalid', `The body is nested deeper than the limit of ${maxDepth} levels.`);
  }
  for (const [key, child] of Object.entries(value)) {
    if (key in Object.prototype) throw new Refusal('invalid', `property ${key} should not exist.`);
    checkStructure(child, depth + 1);
  }
}

/** Refuses a value that departs from the shape. */
export function validated<Instance extends object>(
  shape: Shape<Instance>,
  value: unknown,
): Instance {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    throw new Refusal('invalid', 'The body must be a JSON object.');
  }
  checkStructure(value, 1);
  const problems = violations(shape, { ...value });
  if (problems.length === 0) return value as Instance;
  throw new Refusal('invalid', `${shorten(problems.join('; '), maxMessageLength)}.`);
}

/** Where a field that is left out matches everything, a script's missing value must not. */
export function refuseNulls(request: object): void {
  const [name] = Object.entries(request).find(([, value]) => value === null) ?? [];
  if (name) throw new Refusal('invalid', `${name} may not be null. Leave it out instead.`);
}

/** For `@Body` and `@Query`. No body counts as `{}`. */
export function shaped(shape: Shape): PipeTransform {
  return { transform: (value: unknown) => validated(shape, value ?? {}) };
}
