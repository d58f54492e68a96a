import { getMetadataStorage, type MetadataStorage, ValidationTypes } from 'class-validator';
import { nestedShapeOf, type Shape } from './fields';

type Fields = Record<string, unknown>;
type Rule = ReturnType<MetadataStorage['getTargetValidationMetadatas']>[number];
type Check = (value: unknown, object: Fields) => boolean;

const checksByShape = new Map<Shape, Map<string, Check>>();

/**
 * Whether class-validator would surely accept the value. It runs the same validators, but looks a
 * shape's rules up once, and not for each object. It says no to whatever it does not understand.
 */
export function isPlainlyValid(shape: Shape, value: unknown): boolean {
  if (!isPlainObject(value)) return false;
  const checks = checksOf(shape);
  for (const key in value) if (!checks.has(key)) return false;
  for (const [key, check] of checks) if (!check(value[key], value)) return false;
  return checks.size > 0;
}

function isPlainObject(value: unknown): value is Fields {
  if (typeof value !== 'object' || value === null) return false;
  return Object.getPrototypeOf(value) === Object.prototype;
}

/** Any other object, such as a Set, is transformed before class-validator sees it. */
function isPlain(value: unknown): boolean {
  return (
    typeof value !== 'object' || value === null || Array.isArray(value) || isPlainObject(value)
  );
}

function checksOf(shape: Shape): Map<string, Check> {
  let checks = checksByShape.get(shape);
  if (!checks) {
    const storage = getMetadataStorage();
    const rules = storage.getTargetValidationMetadatas(shape, '', false, false);
    const byField = Object.entries(storage.groupByPropertyName(rules));
    checks = new Map(byField.map(([key, own]) => [key, checkOfField(shape, own)]));
    checksByShape.set(shape, checks);
  }
  return checks;
}

function checkOfField(shape: Shape, rules: Rule[]): Check {
  const isCondition = ({ type }: Rule): boolean => type === ValidationTypes.CONDITIONAL_VALIDATION;
  const conditions = rules
    .filter(isCondition)
    .map(({ constraints }) => constraints[0] as (object: Fields, value: unknown) => boolean);
  const checks = rules.filter((rule) => !isCondition(rule)).map((rule) => checkOfRule(shape, rule));
  return (value, object) => {
    for (const applies of conditions) if (!applies(object, value)) return true;
    for (const check of checks) if (!check(value, object)) return false;
    return true;
  };
}

function checkOfRule(shape: Shape, rule: Rule): Check {
  const { type, propertyName: property, constraints, each } = rule;
  const forEach = (check: Check): Check => {
    if (!each) return check;
    return (value, object) =>
      Array.isArray(value) && Array.from(value).every((item) => check(item, object));
  };
  if (type === ValidationTypes.NESTED_VALIDATION) {
    const nested = nestedShapeOf(shape, property);
    return forEach((value) => nested !== undefined && isPlainlyValid(nested, value));
  }
  if (type !== ValidationTypes.CUSTOM_VALIDATION) return () => false;
  const validators = getMetadataStorage().getTargetValidatorConstraints(rule.constraintCls);
  const targetName = shape.name;
  return forEach(
    (value, object) =>
      isPlain(value) &&
      validators.every(
        ({ instance }) =>
          instance.validate(value, { targetName, property, object, value, constraints }) === true,
      ),
  );
}
