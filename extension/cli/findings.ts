// An inspection as a command prints it.
import { countOf, KINDS } from '../protocol/findings';
import { DEFECT_KINDS, type Inspection } from '../protocol/operations/inspect';
import { verdictOf } from '../protocol/verdict';
import { count, type Row } from './terminal/text';

export function verdictRow(found: Inspection): Row {
  const { level, text } = verdictOf(found);
  return ['Verdict', text, level === 'sound' ? 'green' : level === 'empty' ? undefined : 'yellow'];
}

export const fromTo = (from: number, to: number): string => `${count(from)} → ${count(to)}`;

/** A row for each kind of defect that either mesh has. */
export function changeRows(before: Inspection, after: Inspection): Row[] {
  return DEFECT_KINDS.flatMap((kind): Row[] => {
    const [from, to] = [countOf(before, kind), countOf(after, kind)];
    return from + to > 0 ? [[KINDS[kind].title, fromTo(from, to), to > 0 ? 'yellow' : 'green']] : [];
  });
}
