// `--require`: rules that each answer's JSON fields must meet.
import type * as z from 'zod';
import { resultFieldsOf, valueAt } from '../protocol/table/figures';
import { toNumber } from './options';

const TESTS: Record<string, (value: number, limit: number) => boolean> = {
  '==': (value, limit) => value === limit,
  '!=': (value, limit) => value !== limit,
  '<=': (value, limit) => value <= limit,
  '>=': (value, limit) => value >= limit,
  '<': (value, limit) => value < limit,
  '>': (value, limit) => value > limit,
};
const RULE = new RegExp(String.raw`^([\w.]+)\s*(${Object.keys(TESTS).join('|')})\s*(\S+)$`);

export interface Rule {
  text: string;
  path: string;
  holds(value: number): boolean;
}

/** Refuses a rule that no answer of this shape could meet. */
export function parseRule(text: string, answer: z.ZodObject): Rule {
  const refuse = (cause: string) => new Error(`--require '${text}': ${cause}.`);
  const [, path, test, written] = RULE.exec(text) ?? [];
  if (!path)
    throw refuse(`a rule is a field, one of ${Object.keys(TESTS).join(' ')}, and a number or boolean`);

  const fields = resultFieldsOf(answer).filter(({ type }) => type !== 'other');
  const field = fields.find((known) => known.path === path);
  if (!field) {
    const near = fields.filter(
      (known) => known.path.endsWith(`.${path}`) || known.path.startsWith(`${path}.`),
    );
    const names = new Set(
      near.length > 0 ? near.map(({ path }) => path) : fields.map(({ path }) => path.replace(/\..*/, '.*')),
    );
    throw refuse(`there is no such number or boolean. Choose from ${[...names].join(', ')}`);
  }
  if (field.type === 'boolean' && !(['true', 'false'].includes(written) && ['==', '!='].includes(test))) {
    throw refuse(`${path} takes == or !=, and true or false`);
  }
  const limit = field.type === 'boolean' ? Number(written === 'true') : toNumber(written);
  if (!Number.isFinite(limit)) throw refuse(`${path} is a number, and '${written}' is not`);
  return { text, path, holds: (value) => TESTS[test](value, limit) };
}

/** The rules that an answer breaks, each with what the field is. A field without a value breaks its rule. */
export function unmetRules(rules: Rule[], answer: object): string[] {
  return rules.flatMap(({ text, path, holds }) => {
    const value = valueAt(answer, path) ?? NaN;
    if (Number.isNaN(value)) return [`${text} (it is null)`];
    return holds(Number(value)) ? [] : [`${text} (it is ${value})`];
  });
}
