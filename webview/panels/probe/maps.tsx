import { useMemo } from 'preact/hooks';
import { type Legend, THINNER, thinnerThanScale } from '../../../extension/protocol/color-scale';
import { MISSING_HALF } from '../../../extension/protocol/operations/display';
import { MAP_KINDS, type MapKind, type ThicknessAreas } from '../../../extension/protocol/operations/probe';
import { MISSING } from '../../../extension/protocol/palette';
import { Select } from '../../controls/choices';
import { Figure, Figures, Note, Section } from '../../controls/layout';
import { ReachSlider } from '../../controls/reach-slider';
import { formatNumber, formatPercent, unitSymbol } from '../../format';
import { usePaint } from '../../layers/use-paint';
import type { Model } from '../../model/model';
import { unit, upAxis } from '../../state/appearance';
import { storedOptions } from '../../state/stored';
import { useJob } from '../../state/use-job';
import { type Spot, upVector } from './spots';

const options = storedOptions('maps', {
  kind: null as MapKind | null,
  /** Where the user has made this map's colours end. */
  limit: null as number | null,
});

const LEAST_TIP = 'The thinnest wall. A sharp edge, where any solid thins to nothing, is not counted as one.';

const MAPS: Record<MapKind, { title: string; meaning: string; missing?: string }> = {
  thickness: {
    title: 'Wall thickness',
    meaning: 'How far it is from each point straight through the wall.',
    missing: 'no wall behind',
  },
  overhang: {
    title: 'Overhang',
    meaning: 'How far each face leans out, from the up axis. Most printers need supports past 45°.',
    missing: 'on the build plate',
  },
  curvature: {
    title: 'Curvature',
    meaning: 'Mean curvature: 1/r on a ball of radius r, and negative in hollows.',
    missing: 'on an open edge',
  },
  quality: {
    title: 'Triangle quality',
    meaning: '1 for an equilateral triangle, and 0 for one with no area.',
  },
};

const CHOICES = [
  { value: null, label: 'None' },
  ...MAP_KINDS.map((value) => ({ value, label: MAPS[value].title })),
];

function suffixOf(kind: MapKind): string {
  const symbol = unitSymbol(unit.value);
  return { thickness: symbol, overhang: '°', curvature: symbol && `/${symbol}`, quality: '' }[kind] ?? '';
}

/** `quantiles` cut the area that has a thickness into equal shares. */
function shareThinner(limit: number, least: number, { quantiles, missing }: ThicknessAreas): string {
  const below = quantiles.filter((value) => value < limit * THINNER).length;
  const share = (count: number) => formatPercent(((1 - missing) * count) / quantiles.length);
  if (below > 0) return `${share(below)} of the surface`;
  return least < limit * THINNER ? 'under 0.1% of the surface' : 'no wall';
}

/** The chosen map's colours, its legend, and its section of the side panel. */
export function useMap(model: Model) {
  const chosen = model.isPointCloud ? null : options.value.kind;
  const { value: map, current } = useJob(
    'Computing the map',
    model,
    chosen &&
      (async (work) => ({
        kind: chosen,
        ...(await work.run('map', { mesh: model.id, kind: chosen, up: upVector() })),
      })),
    [chosen, chosen === 'overhang' && upAxis.value],
  );
  const { kind, range, areas } = map ?? {};
  const scalable = !!range && (kind === 'thickness' || kind === 'curvature');
  // Curvature has spikes at every crease, which would leave no colour for the rest.
  const typical = range && kind === 'curvature' && Math.max(-range.low, range.high);
  const usual = scalable ? typical || Math.max(-range.min, range.max) || 1 : 1;
  const limit = kind === chosen ? options.value.limit : null;
  const reach = limit ?? usual;
  const paint = usePaint(map?.layer, {
    title: kind && MAPS[kind].title,
    range: scalable ? [kind === 'curvature' ? -reach : 0, reach] : undefined,
    scale: kind === 'thickness' && limit !== null ? thinnerThanScale(limit) : undefined,
  });
  const incomplete = useMemo(() => !!areas?.missing || map?.layer.values.includes(MISSING_HALF), [map]);
  const missing = kind && incomplete && MAPS[kind].missing;
  const legend: Legend | undefined = paint && {
    ...paint.legend,
    swatches: missing ? [{ color: MISSING, label: missing }] : undefined,
  };
  const text = (value: number) => `${formatNumber(value, 3)} ${suffixOf(kind!)}`.replace(' °', '°').trim();

  const section = !model.isPointCloud && (
    <Section title="Map">
      <Select
        label="Colour"
        value={chosen}
        choices={CHOICES}
        onChange={(kind) => options.set({ kind, limit: null })}
      />
      {chosen && <Note>{MAPS[chosen].meaning}</Note>}
      {scalable && (
        <ReachSlider
          usual={usual}
          value={reach}
          suffix={suffixOf(kind)}
          onChange={(limit) => options.set({ limit })}
        />
      )}
      {range && (
        <Figures stale={!current}>
          <Figure label="Least" tip={areas && LEAST_TIP}>
            {text(range.min)}
          </Figure>
          <Figure label="Median" tip={areas && 'Half of the surface is thinner'}>
            {text(range.median)}
          </Figure>
          <Figure label="Most">{text(range.max)}</Figure>
          {areas && limit !== null && (
            <Figure label="Thinner" tip={`Than ${text(limit)}`}>
              {shareThinner(limit, range.min, areas)}
            </Figure>
          )}
        </Figures>
      )}
      {range === null && <Note warning>This map has no value anywhere on this mesh.</Note>}
    </Section>
  );
  const textAt = ({ face, vertex }: Spot) => {
    const value = kind === 'curvature' ? vertex?.curvature : kind && face?.[kind];
    return typeof value === 'number' ? `${MAPS[kind!].title} ${text(value)}` : null;
  };
  return { paint, legend, section, textAt };
}
