import type { Failure } from '../../extension/protocol/errors';
import { formatNames } from '../../extension/protocol/formats';
import type { ExportFormat } from '../../extension/protocol/report';
import { Button, IconButton } from '../controls/buttons';
import { Checkbox } from '../controls/choices';
import { type Level, VerdictIcon } from '../controls/verdict-icon';
import { capitalized, formatCount, formatCountOf } from '../format';
import { entries, filter, listed, onlyFailing, refusal, request, stage, title } from './state';
import { Table } from './table';

const TALLIES: [Level, string][] = [
  ['sound', 'sound'],
  ['minor', 'with minor defects'],
  ['unsound', 'with defects'],
  ['empty', 'with only points'],
  ['unread', 'not readable'],
];

function Summary() {
  const all = entries.value;
  return (
    <ul class="summary" aria-label="Summary">
      {TALLIES.map(([level, words]) => {
        const count = all.filter((entry) => entry.level === level).length;
        return (
          count > 0 && (
            <li key={level}>
              <VerdictIcon level={level} /> {formatCount(count)} {words}
            </li>
          )
        );
      })}
    </ul>
  );
}

function Progress() {
  const total = entries.value.length;
  const done = entries.value.filter(({ level }) => level).length;
  const running = stage.value !== 'cancelled';
  const share = `${formatCount(done)} of ${formatCount(total)}`;
  const text = !running
    ? `Cancelled after ${share}.`
    : total > 0
      ? `Checked ${share}…`
      : 'Looking for meshes…';
  return (
    <div class="report-progress">
      <span>{text}</span>
      <button type="button" class="link" onClick={() => request({ type: running ? 'cancel' : 'resume' })}>
        {running ? 'Cancel' : 'Resume'}
      </button>
      <progress aria-label="Files checked" max={total || 1} value={done} />
    </div>
  );
}

function Refusal({ message, setting }: Failure) {
  return (
    <p class="report-progress" role="alert">
      <VerdictIcon level="unread" />
      <span>{capitalized(message)}</span>
      <Button onClick={() => request({ type: 'openSetting', setting: setting! })}>Open the Setting</Button>
    </p>
  );
}

export function Page() {
  const total = entries.value.length;
  const shown = listed.value.length;
  const exporter = (format: ExportFormat) => (
    <Button
      disabled={shown === 0}
      tip="Save the listed rows, with every count"
      onClick={() => request({ type: 'export', format, files: listed.value.map(({ file }) => file) })}
    >
      Export {format.toUpperCase()}…
    </Button>
  );
  return (
    <main class="report">
      <header>
        <h1>
          <span class="ellipsis">{title.value}</span>{' '}
          <span class="count">
            {shown < total && `${formatCount(shown)} of `}
            {formatCountOf(total, 'mesh', 'meshes')}
          </span>
        </h1>
        <div class="report-tools">
          <input
            type="search"
            aria-label="Filter by name or verdict"
            placeholder="Filter by name or verdict"
            value={filter.value}
            onInput={(event) => (filter.value = event.currentTarget.value)}
          />
          <Checkbox
            checked={onlyFailing.value}
            onChange={(checked) => (onlyFailing.value = checked)}
            tip="Only the files that have a defect or cannot be read"
          >
            Only failing
          </Checkbox>
          {exporter('csv')}
          {exporter('json')}
          <IconButton icon="refresh" label="Check again" onClick={() => request({ type: 'restart' })} />
        </div>
      </header>
      <div class="report-status">
        <Summary />
        {refusal.value ? <Refusal {...refusal.value} /> : stage.value !== 'done' && <Progress />}
      </div>
      {shown > 0 && <Table />}
      {shown === 0 && (total > 0 || stage.value === 'done') && (
        <p class="nothing" role="status">
          {total > 0
            ? 'No mesh matches the filter.'
            : `There are no ${formatNames(({ seldomMeshes }) => !seldomMeshes)} files here.`}
        </p>
      )}
    </main>
  );
}
