// Options are checked against their definition before any file is read, and completed before native code runs.
import type * as z from 'zod';
import { EngineError } from '../errors';
import { type Length, resolveLength } from '../length';
import type { MeshInfo } from '../mesh';
import { either } from '../words';
import type { Options, Query } from './define';
import { expectationOf, fieldsOf } from './fields';

/** How a message names an option: as `--max-error` on the command line, and as it stands elsewhere. */
export type Spelling = (option: string) => string;

type Checked = Pick<Query, 'options' | 'alternatives'>;

/** A misspelt name is the cause of the option that is then missing. */
const firstOf = (issues: z.core.$ZodIssue[]) =>
  issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];

function describe(issue: z.core.$ZodIssue, options: Options, given: object, spell: Spelling): string {
  const fields = fieldsOf({ options });
  if (issue.code === 'unrecognized_keys' && issue.path.length === 0) {
    const known =
      fields.length > 0 ? `. Choose from ${fields.map(({ name }) => spell(name)).join(', ')}` : '';
    return `there is no option ${JSON.stringify(issue.keys[0])}${known}`;
  }
  const field = fields.find(({ name }) => name === issue.path[0]);
  if (!field || field.kind === 'file') return `${spell(issue.path.join('.'))}: ${issue.message}`;
  const value = (given as Record<string, unknown>)[field.name];
  const wrong = Array.isArray(value) && issue.path.length > 1 ? value[issue.path[1] as number] : value;
  const instead =
    wrong === undefined ? '' : `, not ${typeof wrong === 'number' ? wrong : JSON.stringify(wrong)}`;
  return `${spell(field.name)} must be ${expectationOf(field)}${instead}`;
}

/** The options with their defaults, or a `usage` error that names the option and what it takes. */
export function checkOptions<Definition extends Checked>(
  { options, alternatives = [] }: Definition,
  given: object,
  spell: Spelling = (option) => option,
): z.output<Definition['options']> {
  const parsed = options.safeParse(given);
  if (!parsed.success)
    throw new EngineError('usage', describe(firstOf(parsed.error.issues), options, given, spell));
  for (const { of, optional } of alternatives) {
    const [first, second] = of.filter((name) => parsed.data[name] !== undefined).map(spell);
    if (second) throw new EngineError('usage', `${first} cannot be used with ${second}`);
    if (!first && !optional) throw new EngineError('usage', `one of ${either(of.map(spell))} is needed`);
  }
  return parsed.data as z.output<Definition['options']>;
}

const lengthNames = new WeakMap<Options, string[]>();

/** What native code gets for checked options: all of them, with each length a number in `source`'s unit. */
export function completeOptions(query: Query, checked: Record<string, unknown>, source: MeshInfo): object {
  const complete: Record<string, unknown> = { ...(query.prepare?.(checked, source) ?? checked) };
  if (!lengthNames.has(query.options)) {
    const lengths = fieldsOf(query).filter(({ kind }) => kind === 'length');
    lengthNames.set(
      query.options,
      lengths.map(({ name }) => name),
    );
  }
  for (const name of lengthNames.get(query.options)!) {
    if (complete[name] !== undefined) complete[name] = resolveLength(complete[name] as Length, source);
  }
  return complete;
}
