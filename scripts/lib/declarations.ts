// The library's types as one plain file that imports nothing. They are written from the schemas, since what the
// compiler infers from those is unreadable in a hover, lacks the descriptions, and would make users install Zod.
import { format } from 'prettier';
import * as z from 'zod';
import { KINDS } from '../../extension/library/errors';
import { meshInfo, openOptions } from '../../extension/library/mesh';
import { type Method, METHODS } from '../../extension/library/methods';
import { findingKind } from '../../extension/protocol/operations/inspect';
import type { Options } from '../../extension/protocol/table/define';
import {
  expectationOf,
  type Field,
  fieldsOf,
  sentenceCase,
  withoutFlags,
} from '../../extension/protocol/table/fields';
import { either } from '../../extension/protocol/words';

type Schema = z.core.JSONSchema.JSONSchema;

const union = (types: string[]) => [...new Set(types)].join(' | ');
const literals = (values: readonly unknown[]) => union(values.map((value) => JSON.stringify(value)));
const comment = (text?: string) => (text ? `/** ${withoutFlags(text).replaceAll('*/', '*\\/')} */\n` : '');

/** Nothing for an opaque value, which callers do not get. */
function typeOf(schema: Schema, io: 'input' | 'output'): string {
  const inner = (member: unknown) => typeOf(member as Schema, io);
  const list = io === 'input' ? 'readonly ' : '';
  if (schema.array)
    return union([schema.array as string, ...(schema.anyOf ?? []).map(inner).filter(Boolean)]);
  if (schema.kind === 'length') return 'Length';
  if (schema.enum) return literals(schema.enum);
  if ('const' in schema) return literals([schema.const]);
  if (schema.anyOf) return schema.anyOf.every(inner) ? union(schema.anyOf.map(inner)) : '';
  if (Array.isArray(schema.type)) return union(schema.type.map((type) => inner({ ...schema, type })));
  // A caller's matrix is a number[][], which a tuple would refuse.
  if (schema.prefixItems && io === 'input') return `${list}(${union(schema.prefixItems.map(inner))})[]`;
  if (schema.prefixItems) return `[${schema.prefixItems.map(inner).join(', ')}]`;
  if (schema.type === 'array') return `${list}(${inner(schema.items)})[]`;
  if (schema.properties) return `{\n${membersOf(schema, io)}}`;
  if (schema.type === 'object')
    return `Record<${inner(schema.propertyNames)}, ${inner(schema.additionalProperties)}>`;
  return schema.type === 'integer' ? 'number' : (schema.type ?? '');
}

function membersOf({ properties = {}, required = [] }: Schema, io: 'input' | 'output'): string {
  const members = Object.entries(properties as Record<string, Schema>).map(([name, schema]) => {
    const type = typeOf(schema, io);
    const optional = required.includes(name) ? '' : '?';
    return type && `${comment(schema.description)}${JSON.stringify(name)}${optional}: ${type};\n`;
  });
  return members.join('');
}

const resultMembers = (result: z.ZodObject) =>
  membersOf(z.toJSONSchema(result, { unrepresentable: 'any' }), 'output');

/** The description, then what the type does not tell, and the default. */
function hoverOf(field: Field): string {
  const limited = field.kind === 'text' || (field.kind === 'number' && expectationOf(field) !== 'a number');
  const sentences = [
    field.description,
    limited && `Takes ${expectationOf(field)}.`,
    field.kind === 'file' && 'Takes a path, or the value itself.',
    field.default !== undefined && `Default: \`${JSON.stringify(field.default)}\`.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

function optionsInterface(name: string, options: Options): string {
  const { properties = {}, required } = z.toJSONSchema(options, { io: 'input', unrepresentable: 'any' });
  const shown = fieldsOf({ options }).map((field) => [
    field.name,
    { ...(properties[field.name] as Schema), description: hoverOf(field) },
  ]);
  const members = membersOf({ properties: Object.fromEntries(shown), required }, 'input');
  return `export interface ${name} extends CallOptions {\n${members}}`;
}

function declare(name: string, method: Method): { signature: string; interfaces: string[] } {
  const { summary, argument, alternatives = [], yields } = method;
  const fields = fieldsOf(method);
  const options = fields.length > 0 ? `${sentenceCase(name)}Options` : 'CallOptions';
  const result = `${sentenceCase(name)}Result`;
  const needed = fields.some(({ required }) => required) || alternatives.some(({ optional }) => !optional);
  const parameters = [...(argument ? [argument.join(': ')] : []), `options${needed ? '' : '?'}: ${options}`];
  const choices = alternatives.map(
    ({ of, optional }) =>
      `Give ${optional ? 'at most ' : ''}one of ${either(of.map((one) => `\`${one}\``))}.`,
  );
  const returned = yields === 'mesh' ? `Mesh<${result}>` : result;
  return {
    signature: `${comment([summary, ...choices].join(' '))}${name}(${parameters.join(', ')}): Promise<${returned}>;`,
    interfaces: [
      ...(fields.length > 0 ? [optionsInterface(options, method.options)] : []),
      `export interface ${result} ${yields === 'mesh' ? '' : 'extends Warned'} {\n${resultMembers(method.result)}}`,
    ],
  };
}

export function declarations(): Promise<string> {
  const methods = Object.entries(METHODS).map(([name, method]) => declare(name, method));
  const text = `
    /// <reference lib="es2022" />
    /// <reference lib="esnext.disposable" />

    /** Reads a mesh or a point cloud from a file, or copies it from arrays. */
    export function open(source: string | URL | Arrays, options?: OpenOptions): Promise<Mesh>;

    export interface Arrays {
      /** x, y and z of each vertex. A Float32Array stays in single precision, and anything else is double. */
      positions: ArrayLike<number>;
      /** Three vertices for each, from 0, anticlockwise as seen from outside. Without them it is a point cloud. */
      triangles?: ArrayLike<number>;
      /** Equally many values for each vertex. \`normal\`, \`uv\` and \`color\` (sRGB from 0 to 1, with or without alpha) have a meaning. */
      attributes?: Record<string, ArrayLike<number>>;
    }

    /** A mesh never changes: a step gives a new one. Every method rejects with a {@link MeshLensError}. */
    export interface Mesh<Result = unknown> extends Warned, AsyncDisposable {
      readonly info: MeshInfo;
      /** The figures of the step that made this mesh. */
      readonly result: Result;
      ${methods.map(({ signature }) => signature).join('\n')}
      /** Frees its memory now, and not when it is collected. Meshes that were made from it stay open. */
      close(): Promise<void>;
    }

    export class MeshLensError extends Error {
      private constructor();
      /**
       ${Object.entries(KINDS)
         .map(([kind, meaning]) => `* - \`${kind}\`: ${meaning}.`)
         .join('\n')}
       */
      readonly kind: ${literals(Object.keys(KINDS))};
    }

    /** What every call takes. */
    export interface CallOptions {
      /** Stops the work. The call then rejects with the kind \`cancelled\`. */
      signal?: AbortSignal;
      /** Called as long work goes on. \`fraction\` runs from 0 to 1 within each stage. */
      onProgress?: (progress: { stage: string; fraction: number }) => void;
    }

    export interface Warned {
      /** What was dropped, distorted or guessed, in sentences. */
      readonly warnings: readonly string[];
    }

    /** \`0.8\` in the mesh's own unit, \`'0.8mm'\`, or \`'2%'\` of the diagonal of its box. */
    export type Length = number | string;

    export type FindingKind = ${literals(findingKind.options)};

    export interface MeshInfo {\n${resultMembers(meshInfo)}}

    ${[optionsInterface('OpenOptions', openOptions), ...methods.flatMap(({ interfaces }) => interfaces)].join('\n\n')}
  `;
  return format(text, { parser: 'typescript', printWidth: 110, singleQuote: true });
}
