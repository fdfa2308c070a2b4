import { useId } from 'preact/hooks';
import { KINDS } from '../../../extension/protocol/findings';
import type { Place } from '../../../extension/protocol/operations/inspect';
import { formatMeasure } from '../../../extension/protocol/units';
import { counted, VERTEX } from '../../../extension/protocol/words';
import { IconButton } from '../../controls/buttons';
import { Figure, Figures, Note } from '../../controls/layout';
import { useRowWindow } from '../../controls/row-window';
import { NumberBox } from '../../controls/slider';
import { formatCount, formatPoint } from '../../format';
import type { Model } from '../../model/model';
import { centreOf } from '../../model/vectors';
import { unit } from '../../state/appearance';
import { useJob } from '../../state/use-job';
import { type Found, select } from './selection';

const ROW_PIXELS = 22;
/** The half row shows that the list scrolls. */
const MOST_ROWS = 5.5;
/** Each request takes two pages, so that the rows in sight are always in one request. */
const PAGE = 20;
/** As many as fit on one line. */
const MOST_INDICES = 3;
/** With this many places, the numbers are so wide that their label is left out. */
const MANY = 10_000;

interface PlacesProps {
  model: Model;
  found: Found;
  index: number;
  step(by: 1 | -1): void;
}

function sizeOf({ length, area }: Place): string {
  if (length !== null) return `${formatMeasure(length, 1, unit.value)} long`;
  return area ? `${unit.value ? '' : 'area '}${formatMeasure(area, 2, unit.value)}` : '';
}

function PlaceList({ model, found: { kind, total }, index: active }: PlacesProps) {
  const id = useId();
  const onMove = (index: number) => select(kind, index);
  const { scroller, body, rows } = useRowWindow({ total, rowHeight: ROW_PIXELS, active, onMove });
  const first = Math.floor((rows[0]?.index ?? 0) / PAGE) * PAGE;
  const page = useJob(
    'Listing the places',
    model,
    (work) => work.run('findings', { mesh: model.id, kind, first, count: 2 * PAGE }),
    [first],
  );
  return (
    <div
      {...scroller}
      class="places"
      role="listbox"
      aria-label={`${KINDS[kind].title}, largest first`}
      aria-activedescendant={rows.some(({ index }) => index === active) ? `${id}-${active}` : undefined}
      style={{ height: `${Math.min(total, MOST_ROWS) * ROW_PIXELS}px` }}
    >
      <div class="rows" style={body}>
        {rows.map(({ index, style }) => {
          const place = page.value?.places.find((listed) => listed.index === index);
          return (
            <div
              key={index}
              id={`${id}-${index}`}
              role="option"
              aria-selected={index === active}
              aria-posinset={index + 1}
              aria-setsize={total}
              style={style}
              onClick={() => onMove(index)}
            >
              <span class="ordinal">#{formatCount(index + 1)}</span>{' '}
              <span class="ellipsis">{place ? counted(place.count, KINDS[kind].element) : '…'}</span>{' '}
              <span class="trailing">{place && sizeOf(place)}</span>
            </div>
          );
        })}
      </div>
    </div>
  );
}

const firstFew = (indices: number[]) =>
  indices.slice(0, MOST_INDICES).join(', ') + (indices.length > MOST_INDICES ? ', …' : '');

/** One kind's places, and the facts of the chosen one. */
export function Places(props: PlacesProps) {
  const { found, index, step } = props;
  const { kind, total, place } = found;
  const byVertex = KINDS[kind].element === VERTEX || place.length !== null;
  return (
    <>
      <div class="stepper">
        {total < MANY && <span class="field-label">Place</span>}
        <NumberBox
          label="Place"
          value={index + 1}
          format={formatCount}
          onChange={(typed) => select(kind, Math.max(1, Math.min(total, Math.round(typed))) - 1)}
        />
        <span class="total">of {formatCount(total)}</span>
        <IconButton icon="arrow-up" label="Previous place" shortcut="Shift+N" onClick={() => step(-1)} />
        <IconButton icon="arrow-down" label="Next place" shortcut="N" onClick={() => step(1)} />
      </div>
      <PlaceList key={kind} {...props} />
      <Figures stale={place.index !== index}>
        <Figure label="Centre">{formatPoint(centreOf(place.bounds).toArray(), place.radius, 3)}</Figure>
        {place.volume !== null && (
          <Figure label="Encloses">{formatMeasure(place.volume, 3, unit.value)}</Figure>
        )}
        <Figure label={byVertex ? 'At vertices' : 'At faces'} tip="By their index in the file, from 0">
          {firstFew(byVertex ? place.vertices : place.faces)}
        </Figure>
      </Figures>
      {place.hidden && <Note>Most of this place is hidden, so the surface is see-through.</Note>}
    </>
  );
}
