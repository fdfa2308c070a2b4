import { batch, computed, signal } from '@preact/signals';
import type { Failure } from '../../extension/protocol/errors';
import { KINDS } from '../../extension/protocol/findings';
import { DEFECT_KINDS, type Inspection } from '../../extension/protocol/operations/inspect';
import type { ReportEvent, ReportRequest, ReportRow, ReportStage } from '../../extension/protocol/report';
import { verdictOf } from '../../extension/protocol/verdict';
import type { Level } from '../controls/verdict-icon';
import { capitalized, sentence } from '../format';
import { vscode } from '../host/vscode';
import { COLUMNS, type Entry } from './columns';

export const request = (message: ReportRequest) => vscode.postMessage(message);

export const title = signal('');
export const stage = signal<ReportStage>('searching');
export const entries = signal<Entry[]>([]);
export const refusal = signal<Failure | null>(null);
let assumedUnit: string | null = null;
let hasReport = false;

export const filter = signal('');
export const onlyFailing = signal(false);
const FAILING: (Level | undefined)[] = ['minor', 'unsound', 'unread'];
export const order = signal({ column: 0, descending: false });

/** The rows as the table lists them. Those without a value come last, whichever way it is sorted. */
export const listed = computed(() => {
  const text = filter.value.trim().toLowerCase();
  const { key, isApart } = COLUMNS[order.value.column];
  const sign = order.value.descending ? -1 : 1;
  return entries.value
    .filter(({ words, level }) => words.includes(text) && (!onlyFailing.value || FAILING.includes(level)))
    .map((entry) => {
      const value = key(entry);
      return { entry, value: value ?? 0, group: value === null ? 2 : isApart?.(entry) ? 1 : 0 };
    })
    .sort((a, b) => a.group - b.group || sign * (a.value - b.value))
    .map(({ entry }) => entry);
});

/** Each kind that the mesh has, in the singular, the plural and as the JSON field: "holes" finds "1 hole". */
function namesOfDefects(inspection: Inspection): string[] {
  return DEFECT_KINDS.filter((kind) => inspection[kind] > 0).flatMap((kind) => {
    const [one, many = `${one}s`] = KINDS[kind].noun;
    return [one, many, kind];
  });
}

function entryOf(row: ReportRow, index: number): Entry {
  const { file, inspection, error } = row;
  const unit = inspection?.unit ?? assumedUnit;
  const judged = inspection && verdictOf(inspection, unit);
  const verdict = error ? sentence(capitalized(error)) : (judged?.text ?? '');
  const words = [file, verdict, ...(inspection ? namesOfDefects(inspection) : [])].join('\n').toLowerCase();
  return { ...row, index, unit, level: error ? 'unread' : judged?.level, verdict, words };
}

export function receive(event: ReportEvent): void {
  // A page that loads while files are inspected may hear of some rows first. The whole report follows.
  hasReport ||= event.type === 'report';
  if (!hasReport) return;
  batch(() => {
    stage.value = event.stage;
    if (event.type === 'report') {
      vscode.setState(event.scope);
      title.value = event.title;
      refusal.value = event.refusal;
      assumedUnit = event.assumedUnit;
      entries.value = event.rows.map(entryOf);
      return;
    }
    const next = [...entries.value];
    for (const [index, row] of event.rows) next[index] = entryOf(row, index);
    entries.value = next;
  });
}
