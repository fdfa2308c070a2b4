import type { ComponentChildren } from 'preact';
import type { Result } from '../../../extension/protocol/operations';
import type { Inspection } from '../../../extension/protocol/operations/inspect';
import type { ThinPlace } from '../../../extension/protocol/operations/measure';
import { formatMeasure } from '../../../extension/protocol/units';
import { verdictOf } from '../../../extension/protocol/verdict';
import { type Level, VerdictIcon } from '../../controls/verdict-icon';
import { capitalized, formatCountOf, formatLength, formatNumber, formatPercent } from '../../format';
import { MakeSolidLink } from '../../frame/make-solid-link';
import type { Model } from '../../model/model';
import { upAxis } from '../../state/appearance';
import { fitOn, standingSize } from './bed';
import { millimetersPerUnit, options, printUnit } from './options';

type Measures = Result<'measure'>;

/** In millimetres. Anything smaller was probably modelled in metres or inches. */
const TINY = 5;

/** A length of the mesh. */
export const inMillimeters = (length: number) =>
  formatLength(length * millimetersPerUnit.value, 'millimeter', 3);

function Check({ level, title, children }: { level?: Level; title: string; children?: ComponentChildren }) {
  return (
    <li data-level={level}>
      <VerdictIcon level={level} />
      <strong>{title}</strong>
      {children}
    </li>
  );
}

function Solid({ inspection }: { inspection: Inspection | undefined }) {
  if (!inspection) return <Check title="Checking the solid…" />;
  const { level, text } = verdictOf(inspection, printUnit.value, 2);
  return (
    <Check
      level={level}
      title={level === 'unsound' ? 'Not a solid' : level === 'minor' ? 'Solid, with flaws' : 'Solid'}
    >
      <p>
        {capitalized(text).replace(/ (?=\S+³)/, '\u00a0')}. {level !== 'sound' && <MakeSolidLink />}
      </p>
    </Check>
  );
}

function Fit({ model }: { model: Model }) {
  const size = standingSize(model.info.bounds, upAxis.value, millimetersPerUnit.value);
  const { fits, largest, onItsSide } = fitOn(options.value.bed, size);
  const tiny = Math.max(...size) < TINY;
  const percent = 100 * largest;
  const shrunk = `at ${percent >= 1 ? Math.floor(percent) : formatNumber(0.95 * percent, 2)}% of its size`;
  return (
    <Check
      level={!fits ? 'unsound' : tiny ? 'minor' : 'sound'}
      title={fits ? 'Fits the bed' : 'Too large for the bed'}
    >
      <p>
        {size.map((side) => formatNumber(side, 3)).join(' × ')} mm.{' '}
        {!fits && `It would fit ${onItsSide ? `on its side, or ${shrunk}` : shrunk}.`}
        {tiny && 'That is tiny. Is the unit right?'}
      </p>
    </Check>
  );
}

interface WallProps {
  measures: Measures | undefined;
  chosen: ThinPlace | undefined;
  onChoose(place: ThinPlace): void;
}

function Walls({ measures, chosen, onChoose }: WallProps) {
  if (!measures) return <Check title="Measuring the walls…" />;
  const { min, minWall, thinPlaces, shareBelow, shareUnknown, places } = measures.thickness;
  if (min === null) return <Check level="unsound" title="No face has a wall behind it" />;
  const unknown = shareUnknown >= 0.001 && ` ${formatPercent(shareUnknown, 2)} has no wall behind it.`;
  if (!thinPlaces) {
    return (
      <Check level={unknown ? 'minor' : 'sound'} title="No thin walls">
        <p>
          The thinnest is {inMillimeters(min)}.{unknown}
        </p>
      </Check>
    );
  }
  return (
    <Check level="unsound" title={`Too thin in ${formatCountOf(thinPlaces, 'place')}`}>
      <p>
        {formatPercent(shareBelow!, 2)} of the surface is under {inMillimeters(minWall!)}.{unknown}
      </p>
      <div class="places thin-places" role="group" aria-label="Thin places, thinnest first">
        {places.map((place, index) => (
          <button key={index} type="button" aria-pressed={place === chosen} onClick={() => onChoose(place)}>
            <span class="ordinal">#{index + 1}</span>{' '}
            <span class="ellipsis">{inMillimeters(place.thickness)}</span>{' '}
            <span class="trailing">
              {formatMeasure(place.area * millimetersPerUnit.value ** 2, 2, 'millimeter')}
            </span>
          </button>
        ))}
      </div>
      {thinPlaces > places.length && <p>These are the {places.length} thinnest.</p>}
    </Check>
  );
}

function Overhang({ overhang: { shareAbove, limit, up } }: Pick<Measures, 'overhang'>) {
  return (
    <Check
      level={shareAbove > 0 ? 'minor' : 'sound'}
      title={shareAbove > 0 ? 'May need supports' : 'No overhangs'}
    >
      <p>
        {shareAbove > 0 ? `${formatPercent(shareAbove, 2)} of the surface` : 'Nothing'} leans past {limit}°,
        with {up.toUpperCase()} up.
      </p>
    </Check>
  );
}

type Props = WallProps & { model: Model; inspection: Inspection | undefined; stale: boolean };

/** One list of what would stop a print. */
export function PrintCheck({ model, inspection, stale, ...walls }: Props) {
  return (
    <ul class="checks" aria-busy={stale}>
      <Solid inspection={inspection} />
      <Fit model={model} />
      <Walls {...walls} />
      {walls.measures && <Overhang overhang={walls.measures.overhang} />}
    </ul>
  );
}
