// An operation's options as plain descriptions, from which commands, forms and the manual are made.
import * as z from 'zod';
import type { Options } from './define';
import type { LengthRange } from './options';

interface Described {
  /** In camel case, as a recipe has it. */
  name: string;
  /** For a form: the schema's `title`, else made from the name. */
  label: string;
  description: string;
  /** It has no default, and may not be left out. */
  required: boolean;
  /** A command takes it as a word before its files, as in `boolean union A B`. */
  positional: boolean;
}

export interface NumberField extends Described {
  kind: 'number';
  default?: number;
  whole: boolean;
  min?: number;
  /** An exclusive lower limit. */
  above?: number;
  max?: number;
}

export type Field =
  | NumberField
  | (Described &
      (
        | { kind: 'length'; default?: number | string; range: LengthRange }
        | { kind: 'flag'; default?: boolean }
        | { kind: 'choice'; default?: string; choices: string[] }
        /** Any number of the choices. */
        | { kind: 'list'; default?: string[]; choices: string[] }
        /** Text of a form of its own. `takes` says which. */
        | { kind: 'text'; default?: string; takes: string }
        | { kind: 'file'; default?: undefined }
      ));

type Schema = z.core.JSONSchema.JSONSchema;

/** "maxHoleEdges" gives "max hole edges". */
export const wordsOf = (name: string): string =>
  name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

export const flagOf = (name: string): string => `--${wordsOf(name).replaceAll(' ', '-')}`;

/** A description or a message for those who call from code: `--min-wall` becomes `minWall`. */
export const withoutFlags = (text: string): string =>
  text.replace(/(?<=[ `(])--([a-z][a-z-]*)/g, (_, name: string) =>
    name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase()),
  );

export const sentenceCase = (text: string): string => text[0].toUpperCase() + text.slice(1);

function kindOf(schema: Schema): object | undefined {
  const { kind, type, minimum, maximum } = schema;
  if (kind === 'length') return { kind, range: schema.range };
  if (kind === 'text') return { kind, takes: schema.takes };
  if (kind === 'file') return { kind };
  if (type === 'boolean') return { kind: 'flag' };
  if (schema.enum) return { kind: 'choice', choices: schema.choices ?? schema.enum };
  const listed = (schema.items as Schema | undefined)?.enum;
  if (listed) return { kind: 'list', choices: listed };
  if (type !== 'number' && type !== 'integer') return undefined;
  // Zod gives every integer the limits of a double, which are no news to anybody.
  const stated = (limit?: number) => (Math.abs(limit ?? 0) < Number.MAX_SAFE_INTEGER ? limit : undefined);
  const above = schema.exclusiveMinimum;
  return { kind: 'number', whole: type === 'integer', min: stated(minimum), max: stated(maximum), above };
}

/** The options that users see, which are those with a description. */
export function fieldsOf({ options }: { options: Options }): Field[] {
  const { properties = {}, required = [] } = z.toJSONSchema(options, { io: 'input', unrepresentable: 'any' });
  return Object.entries(properties as Record<string, Schema>).flatMap(([name, schema]) => {
    const { title, description, positional } = schema;
    const kind = description && kindOf(schema);
    if (!kind) return [];
    const label = title ?? sentenceCase(wordsOf(name));
    const described = {
      name,
      label,
      description,
      required: required.includes(name),
      positional: !!positional,
    };
    return [{ ...described, ...kind, default: schema.default } as Field];
  });
}

/** Without the options that only our own views and tests may give. */
export function publicOptionsOf({ options }: { options: Options }): Options {
  return z.strictObject(
    Object.fromEntries(fieldsOf({ options }).map(({ name }) => [name, options.shape[name]])),
  );
}

function rangeOf({ min, above, max }: NumberField): string {
  if (min !== undefined) return max === undefined ? ` of ${min} or more` : ` from ${min} to ${max}`;
  const limits = [above !== undefined && ` above ${above}`, max !== undefined && ` at most ${max}`];
  return limits.filter(Boolean).join(' and');
}

/** What a field takes, as in "a whole number from 8 to 2048". */
export function expectationOf(field: Field): string {
  switch (field.kind) {
    case 'number':
      return `a ${field.whole ? 'whole ' : ''}number${rangeOf(field)}`;
    case 'length':
      return `a length${{ positive: ' above 0', nonnegative: ' of 0 or more', nonzero: ' other than 0', any: '' }[field.range]}, such as 0.8, 0.8mm or 2%`;
    case 'flag':
      return 'true or false';
    case 'choice':
      return `one of ${field.choices.join(', ')}`;
    case 'list':
      return `a list of ${field.choices.join(', ')}`;
    case 'text':
      return field.takes;
    case 'file':
      return "a file's path";
  }
}
