// The kinds of option that plain zod does not have. `kind` in a schema's metadata is read by fields.ts.
import * as z from 'zod';
import { LENGTH_PATTERN, parseLength } from '../length';
import { UNIT_SPELLINGS, UNITS } from '../units';

export const flag = (initially = false) => z.boolean().default(initially);

/** A whole number, zero or more. */
export const count = () => z.int().min(0);

/** The first is the default. */
export const choice = <const Names extends readonly [string, ...string[]]>(names: Names) =>
  z.enum(names).default(names[0] as never);

export const vec3 = () => z.tuple([z.number(), z.number(), z.number()]);

export const box = () => z.strictObject({ min: vec3(), max: vec3() });

export type LengthRange = 'positive' | 'nonnegative' | 'nonzero' | 'any';

/** `0.8`, `0.8mm`, or `2%` of the diagonal. Native code gets a number in the mesh's own unit. */
export function length(range: LengthRange = 'nonnegative') {
  const inRange = (value = NaN) =>
    Number.isFinite(value) &&
    { positive: value > 0, nonnegative: value >= 0, nonzero: value !== 0, any: true }[range];
  return z
    .union([z.number(), z.string().regex(LENGTH_PATTERN)])
    .refine((given) => inRange(parseLength(given)?.value))
    .meta({ kind: 'length', range });
}

/** Of the model's size: about a pixel, when all of it is on the screen. */
export const DEFAULT_TESSELLATION = '0.1%';

export const tessellation = () =>
  length('positive')
    .optional()
    .describe(
      `How far triangles may stray from a STEP or IGES file's surfaces. By default, ${DEFAULT_TESSELLATION}.`,
    );

/**
 * Text of a form of its own, which `parse` reads or gives undefined for. `takes` completes "must be", as in
 * "a plane such as z=40". It stays as it was written, so that a recipe can hold it.
 */
export const text = (takes: string, parse: (written: string) => unknown) =>
  z
    .union([z.string(), z.number()])
    .refine((written) => parse(`${written}`) !== undefined)
    .meta({ kind: 'text', takes });

/** `mm` or `millimeter`. Native code gets the long name, which is 3MF's. */
export const unit = () =>
  z
    .enum([...UNIT_SPELLINGS.keys()])
    .transform((spelling) => UNIT_SPELLINGS.get(spelling)!)
    .meta({ choices: Object.values(UNITS).map(({ symbol }) => symbol) });

type Reader = (text: string) => unknown;

const readers = new WeakMap<z.ZodType, Reader>();

/** A value, or the path of a small text file that holds it. Whoever runs a step reads the file first. */
export function valueOrFile<Value extends z.ZodType>(value: Value, description: string, read: Reader) {
  const option = z
    .union([z.string().min(1), value])
    .optional()
    .meta({ kind: 'file', description });
  readers.set(option, read);
  return option;
}

export const fileReaderOf = (option: z.ZodType): Reader | undefined => readers.get(option);
