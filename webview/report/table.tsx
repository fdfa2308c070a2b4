import { signal } from '@preact/signals';
import { useState } from 'preact/hooks';
import { Icon } from '../controls/buttons';
import { useRowWindow } from '../controls/row-window';
import { VerdictIcon } from '../controls/verdict-icon';
import { type Column, COLUMNS, type Entry } from './columns';
import { listed, order, request, stage } from './state';

const HEADING_PIXELS = 28;
const ROW_PIXELS = 40;

const pageWidth = signal(innerWidth);
window.addEventListener('resize', () => (pageWidth.value = innerWidth));

const open = ({ file }: Entry) => request({ type: 'open', file });

/** Gives a cell a tooltip only while its text does not fit. */
const tipIfCut = (text: string) => (event: PointerEvent) => {
  const cell = event.currentTarget as HTMLElement;
  if ([...cell.querySelectorAll('.ellipsis')].some((part) => part.scrollWidth > part.clientWidth))
    cell.dataset.tip = text;
  else delete cell.dataset.tip;
};

function Heading({ column }: { column: Column }) {
  const index = COLUMNS.indexOf(column);
  const sorted = order.value.column === index;
  const { descending } = order.value;
  // Names start from A; all else starts with the most, or the worst.
  const sort = () => (order.value = { column: index, descending: sorted ? !descending : index > 0 });
  return (
    <div
      role="columnheader"
      class={column.text && 'number'}
      aria-sort={sorted ? (descending ? 'descending' : 'ascending') : undefined}
    >
      <button type="button" onClick={sort}>
        {column.title}
        {sorted && <Icon name={descending ? 'arrow-small-down' : 'arrow-small-up'} />}
      </button>
    </div>
  );
}

function Cells({ entry, columns }: { entry: Entry; columns: Column[] }) {
  const { file, level, verdict } = entry;
  const counted = !!entry.inspection?.triangles;
  const nameStart = Math.max(file.lastIndexOf('/'), file.lastIndexOf('\\')) + 1;
  return (
    <>
      <div role="gridcell" class="file" onPointerOver={tipIfCut(file)}>
        <span class="thumbnail">{entry.thumbnail && <img src={entry.thumbnail} alt="" />}</span>
        {nameStart > 0 && <span class="folder ellipsis">{file.slice(0, nameStart)}</span>}
        <span class="ellipsis">{file.slice(nameStart)}</span>
      </div>
      <div
        role="gridcell"
        class={level ? 'verdict' : 'verdict waiting'}
        style={{ gridColumn: counted ? undefined : '2 / -1' }}
        onPointerOver={tipIfCut(verdict)}
      >
        <VerdictIcon level={level} />
        <span class="ellipsis">{verdict || (stage.value === 'cancelled' ? 'Not checked' : 'Waiting')}</span>
      </div>
      {columns
        .filter(({ text }) => text && counted)
        .map(({ title, text }) => (
          <div key={title} role="gridcell" class="number">
            <span class="ellipsis">{text!(entry)}</span>
          </div>
        ))}
    </>
  );
}

export function Table() {
  const entries = listed.value;
  const columns = COLUMNS.filter(({ from }) => from <= pageWidth.value);
  const [chosen, choose] = useState<string>();
  const active = entries.findIndex(({ file }) => file === chosen);
  const { scroller, body, rows } = useRowWindow({
    total: entries.length,
    rowHeight: ROW_PIXELS,
    headerHeight: HEADING_PIXELS,
    active,
    onMove: (place) => choose(entries[place]?.file),
  });
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === 'Enter' && event.target === event.currentTarget && active >= 0) open(entries[active]);
    else scroller.onKeyDown(event);
  };
  const gridTemplateColumns = columns.map(({ width }) => width).join(' ');

  return (
    <div
      {...scroller}
      onKeyDown={onKeyDown}
      class="table"
      role="grid"
      aria-label="Meshes. Enter opens the chosen one."
      aria-rowcount={entries.length + 1}
      aria-activedescendant={
        rows.some(({ index }) => index === active) ? `row-${entries[active].index}` : undefined
      }
    >
      <div
        role="row"
        class="headings"
        aria-rowindex={1}
        style={{ gridTemplateColumns, height: `${HEADING_PIXELS}px` }}
      >
        {columns.map((column) => (
          <Heading key={column.title} column={column} />
        ))}
      </div>
      <div class="rows" role="rowgroup" style={body}>
        {rows.map(({ index, style }) => {
          const entry = entries[index];
          return (
            <div
              key={entry.index}
              id={`row-${entry.index}`}
              role="row"
              aria-rowindex={index + 2}
              aria-selected={index === active}
              style={{ ...style, gridTemplateColumns }}
              onClick={() => {
                choose(entry.file);
                open(entry);
              }}
            >
              <Cells entry={entry} columns={columns} />
            </div>
          );
        })}
      </div>
    </div>
  );
}
