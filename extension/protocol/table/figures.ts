// An operation's result as fields for programs and as lines for people.
import * as z from 'zod';
import { bulkOf, type Extent, sidesOf } from '../mesh';
import { formatMeasure } from '../units';

/** How a number is put in words: a length, a share from 0 to 1, a count, or an angle in degrees. */
type Quantity = 'length' | 'share' | 'count' | 'angle';

/** A number in a result that people are shown under `title`. */
export const figure = (quantity: Quantity, title: string, description: string) =>
  z.number().meta({ quantity, title, description });

type Schema = z.core.JSONSchema.JSONSchema;

export interface ResultField {
  /** As `--require` names it, such as `error.max`. */
  path: string;
  type: 'number' | 'boolean' | 'other';
  description?: string;
  title?: string;
  quantity?: Quantity;
}

function fieldsUnder(path: string, outer: Schema): ResultField[] {
  // What may be null is a choice of two schemas, of which the first is the value's.
  const schema: Schema = { ...outer.anyOf?.[0], ...outer };
  const { description, title, quantity } = schema as Omit<ResultField, 'path' | 'type'>;
  const [type] = [schema.type].flat();
  const members = Object.entries(schema.properties ?? schema.prefixItems ?? {}) as [string, Schema][];
  const simple = type === 'boolean' ? type : type === 'number' || type === 'integer' ? 'number' : 'other';
  return [
    ...(path && type ? [{ path, type: simple, description, title, quantity } as const] : []),
    ...members.flatMap(([name, member]) => fieldsUnder(path ? `${path}.${name}` : name, member)),
  ];
}

/** Every field of a result's JSON, and every field within those. */
export const resultFieldsOf = (result: z.ZodObject): ResultField[] =>
  fieldsUnder('', z.toJSONSchema(result, { unrepresentable: 'any' }));

export const valueAt = (result: object, path: string): unknown =>
  path.split('.').reduce<unknown>((value, name) => (value as Record<string, unknown> | null)?.[name], result);

/** A result without its meshes, layers and highlights. */
export function jsonOf(schema: z.ZodObject, result: object): Record<string, unknown> {
  const names = resultFieldsOf(schema).flatMap(({ path }) => (path.includes('.') ? [] : [path]));
  return Object.fromEntries(names.map((name) => [name, valueAt(result, name)]));
}

export const formatShare = (share: number): string => `${formatMeasure(100 * share, 1, null)}%`;

/** A distance in the mesh's unit, and as a share of its size. */
export function formatDistance(length: number, mesh: Extent): string {
  const diagonal = Math.hypot(...sidesOf(bulkOf(mesh)));
  const share = length > 0 && diagonal > 0 ? ` (${formatShare(length / diagonal)} of the diagonal)` : '';
  return formatMeasure(length, 1, mesh.unit) + share;
}

/** The figures of a result in words. Counts and shares of nothing are left out. */
export function figuresOf(
  schema: z.ZodObject,
  result: object,
  source: Extent,
): [title: string, text: string][] {
  return resultFieldsOf(schema).flatMap(({ path, title, quantity }): [string, string][] => {
    const value = valueAt(result, path);
    if (!title || !quantity || typeof value !== 'number' || Number.isNaN(value)) return [];
    if (quantity === 'length') return [[title, formatDistance(value, source)]];
    if (quantity === 'angle') return [[title, `${value.toFixed(1)}°`]];
    if (value === 0) return [];
    return [[title, quantity === 'share' ? formatShare(value) : value.toLocaleString('en-US')]];
  });
}
