import { batch, computed, signal } from '@preact/signals';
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
let assumedUnit: string | null = null;

export const filter = signal('');
export const order = signal({ column: 0, descending: false });

/** The rows as the table lists them. Those without a value come last, whichever way it is sorted. */
export const listed = computed(() => {
  const text = filter.value.trim().toLowerCase();
  const { key } = COLUMNS[order.value.column];
  const sign = order.value.descending ? -1 : 1;
  return entries.value
    .filter(({ file, verdict }) => !text || `${file}\n${verdict}`.toLowerCase().includes(text))
    .map((entry) => ({ entry, value: key(entry) }))
    .sort(({ value: a }, { value: b }) =>
      a === null || b === null ? +(a === null) - +(b === null) : sign * (a - b),
    )
    .map(({ entry }) => entry);
});

function entryOf(row: ReportRow, index: number): Entry {
  const unit = row.inspection?.unit ?? assumedUnit;
  const verdict = row.inspection && verdictOf(row.inspection, unit);
  const level: Level | undefined = row.error ? 'unread' : verdict?.level;
  return {
    ...row,
    index,
    unit,
    level,
    verdict: row.error ? sentence(capitalized(row.error)) : (verdict?.text ?? ''),
  };
}

export function receive(event: ReportEvent): void {
  batch(() => {
    stage.value = event.stage;
    if (event.type === 'report') {
      vscode.setState(event.scope);
      title.value = event.title;
      assumedUnit = event.assumedUnit;
      entries.value = event.rows.map(entryOf);
      return;
    }
    const next = [...entries.value];
    for (const [index, row] of event.rows) next[index] = entryOf(row, index);
    entries.value = next;
  });
}
