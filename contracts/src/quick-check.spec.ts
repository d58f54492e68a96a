import { plainToInstance } from 'class-transformer';
import { getMetadataStorage, validateSync } from 'class-validator';
import fc from 'fast-check';
import { nestedShapeOf, type Shape } from './fields';
import { eventShapes } from './index';
import { isPlainlyValid } from './quick-check';

const isValid = (shape: Shape, value: object) =>
  validateSync(plainToInstance(shape, value), { whitelist: true, forbidNonWhitelisted: true })
    .length === 0;

const texts = ['text', '', 'a'.repeat(40), 'a'.repeat(64), '2026-01-01T00:00:00Z', 'owner/name'];
const scalars = [...texts, 1, 0.5, -1, NaN, true, null, undefined];
const oddities = [...scalars, {}, [], ['text'], [1], [{}], [[]], new Date(0), new Set([1])];

function rulesOf(shape: Shape) {
  const storage = getMetadataStorage();
  return storage.groupByPropertyName(storage.getTargetValidationMetadatas(shape, '', false, false));
}

/** For each field, the first of many values that class-validator takes. */
function sampleOf(shape: Shape, depth = 0): Record<string, unknown> {
  const sample: Record<string, unknown> = {};
  for (const [key, rules] of Object.entries(rulesOf(shape))) {
    const nested = depth < 3 && nestedShapeOf(shape, key);
    const inner = nested ? [sampleOf(nested, depth + 1)] : [];
    const listed = rules.flatMap(({ constraints }) => constraints?.[0]).slice(0, 3);
    const candidates = [...inner, inner, ...listed, ...oddities].filter(
      (value) => typeof value !== 'function',
    );
    sample[key] = candidates.find((value) =>
      validateSync(plainToInstance(shape, { [key]: value })).every((it) => it.property !== key),
    );
  }
  return sample;
}

/** The value with one part, at any depth, replaced or added. */
function spoilt(value: unknown, path: number[], oddity: unknown): unknown {
  const [turn, ...rest] = path;
  if (turn === undefined || typeof value !== 'object' || value === null) return oddity;
  const keys = [...Object.keys(value), Array.isArray(value) ? '0' : 'unknown'];
  const key = keys[turn % keys.length];
  const copy = Array.isArray(value) ? [...value] : { ...value };
  return Object.assign(copy, { [key]: spoilt(value[key], rest, oddity) });
}

const samples = Object.values<Shape>(eventShapes).map((shape) => ({
  shape,
  sample: sampleOf(shape),
}));

it("takes the events of a Step's usual path", () => {
  for (const type of ['run.queued', 'run.started', 'run.ended', 'intent.recorded'] as const) {
    expect(isPlainlyValid(eventShapes[type], sampleOf(eventShapes[type]))).toBe(true);
  }
});

it('leaves a Set in the place of an object to class-validator', () => {
  const shape = eventShapes['delivery.queued'];
  expect(isPlainlyValid(shape, sampleOf(shape))).toBe(true);
  expect(isPlainlyValid(shape, { ...sampleOf(shape), message: new Set([1]) })).toBe(false);
});

it('takes nothing that class-validator refuses', () => {
  let taken = 0;
  const paths = fc.array(fc.nat(40), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(
      fc.constantFrom(...samples),
      paths,
      fc.constantFrom<unknown>(...oddities),
      ({ shape, sample }, path, oddity) => {
        const value = spoilt(sample, path, oddity) as object;
        if (!isPlainlyValid(shape, value)) return;
        taken += 1;
        expect(isValid(shape, value)).toBe(true);
      },
    ),
    { seed: 1, numRuns: 5000 },
  );
  expect(taken).toBeGreaterThan(300);
});
