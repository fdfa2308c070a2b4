// Options as the plain JSON Schema that every maker's models accept: no tuples, constants or words of our own.
import * as z from 'zod';
import type { Query } from '../protocol/table/define';
import { withoutFlags } from '../protocol/table/fields';
import { either } from '../protocol/words';

type Schema = z.core.JSONSchema.JSONSchema;

/** Zod gives every integer the limits of a double. */
const stated = (limit?: number) => (Math.abs(limit ?? 0) < Number.MAX_SAFE_INTEGER ? limit : undefined);

function plain(schema: Schema): Schema {
  const { kind, takes, properties, prefixItems, anyOf, required, type } = schema;
  const hint =
    kind === 'length' ? "A number in the mesh's unit, '0.8mm' or '2%'." : takes && `It is ${takes}.`;
  const description = withoutFlags([schema.description, hint].filter(Boolean).join(' ')) || undefined;
  const items = (prefixItems?.[0] ?? schema.items) as Schema | undefined;
  const choices = anyOf ?? (Array.isArray(type) ? type.map((one) => ({ type: one })) : undefined);
  const members = Object.entries((properties ?? {}) as Record<string, Schema>);
  const all: Schema = {
    description,
    type: choices ? undefined : type,
    anyOf: choices?.map(plain),
    enum:
      'const' in schema
        ? [schema.const as string]
        : ((schema.choices as string[] | undefined) ?? schema.enum),
    default: schema.default,
    minimum: stated(schema.minimum),
    maximum: stated(schema.maximum),
    exclusiveMinimum: schema.exclusiveMinimum,
    items: items && plain(items),
    properties: properties && Object.fromEntries(members.map(([name, member]) => [name, plain(member)])),
    required,
  };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
}

export function schemaOf(
  { options, alternatives = [] }: Pick<Query, 'options' | 'alternatives'>,
  summary?: string,
): Schema {
  const rules = alternatives.map(
    ({ of, optional }) => `Give ${optional ? 'at most ' : ''}one of ${either(of)}.`,
  );
  const description = [summary, ...rules].filter(Boolean).join(' ');
  return plain({ ...z.toJSONSchema(options, { io: 'input', unrepresentable: 'any' }), description });
}
