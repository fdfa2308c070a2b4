// An answer is one short line of JSON. Names and messages may quote a file, which anybody may have written, so they
// stay inside strings, short, and without characters that a model reads and a person does not see.
import { OUTSIDE_ROOTS } from '../engine/files/roots';
import { withoutFlags } from '../protocol/table/fields';
import { OUTSIDE } from './roots';

/** Room for a message of ours with two paths in it. */
const LONGEST_TEXT = 600;
const MOST_TEXTS = 12;
const UNSEEN = /[\p{Cc}\p{Default_Ignorable_Code_Point}\p{Zl}\p{Zp}]/gu;

function brief(value: unknown): unknown {
  if (typeof value === 'number') {
    // Far from zero, as in survey coordinates, the detail is in the later digits.
    return Number.isInteger(value) ? value : Number(value.toPrecision(Math.abs(value) < 1e4 ? 6 : 11));
  }
  if (typeof value === 'string') {
    return value.slice(0, LONGEST_TEXT).replace(UNSEEN, '\ufffd') + (value.length > LONGEST_TEXT ? '…' : '');
  }
  if (!Array.isArray(value) || typeof value[0] !== 'string' || value.length <= MOST_TEXTS) return value;
  return [...value.slice(0, MOST_TEXTS - 1), `and ${value.length - MOST_TEXTS + 1} more`];
}

export const answerText = (fields: object): string => JSON.stringify(fields, (_, value) => brief(value));

/** One of the engine's messages, in the terms of these tools. */
export const reworded = (message: string): string => withoutFlags(message).replaceAll(OUTSIDE_ROOTS, OUTSIDE);
