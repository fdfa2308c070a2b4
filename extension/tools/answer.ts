// An answer is one short line of JSON. Names and messages may quote a file, which anybody may have written, so they
// stay inside strings, short, and without characters that a model reads and a person does not see.
import { OUTSIDE_ROOTS } from '../engine/files/roots';
import { withoutFlags } from '../protocol/table/fields';
import { OUTSIDE } from './roots';

/** Room for a message of ours with two paths in it. */
const LONGEST_TEXT = 600;
const MOST_TEXTS = 12;
const UNSEEN = /[\p{Cc}\p{Default_Ignorable_Code_Point}\p{Zl}\p{Zp}]/gu;

function brief(this: unknown, _name: string, value: unknown): unknown {
  if (typeof value === 'number') {
    // A point far from zero, as in a survey, has its detail in the later digits.
    const digits = Array.isArray(this) && Math.abs(value) >= 1e4 ? 11 : 6;
    return Number.isInteger(value) ? value : Number(value.toPrecision(digits));
  }
  if (typeof value === 'string') {
    return value.slice(0, LONGEST_TEXT).replace(UNSEEN, '\ufffd') + (value.length > LONGEST_TEXT ? '…' : '');
  }
  if (!Array.isArray(value) || typeof value[0] !== 'string' || value.length <= MOST_TEXTS) return value;
  return [...value.slice(0, MOST_TEXTS - 1), `and ${value.length - MOST_TEXTS + 1} more`];
}

export const answerText = (fields: object): string => JSON.stringify(fields, brief);

/** One of the engine's messages, in the terms of these tools. */
export const reworded = (message: string): string => withoutFlags(message).replaceAll(OUTSIDE_ROOTS, OUTSIDE);
