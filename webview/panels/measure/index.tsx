import type { ComponentChildren } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { overhangScale, thicknessColors } from '../../../extension/protocol/color-scale';
import type { Result } from '../../../extension/protocol/operations';
import type { ThinPlace } from '../../../extension/protocol/operations/measure';
import { MISSING, rgba } from '../../../extension/protocol/palette';
import { formatMeasure, unitNamed } from '../../../extension/protocol/units';
import { Segmented } from '../../controls/choices';
import { Figure, Figures, Note, Section, Warnings } from '../../controls/layout';
import { parseNumber } from '../../controls/parse-number';
import { TypedBox } from '../../controls/slider';
import { highlightOf, Marks } from '../../drawables/marks';
import { useDrawable } from '../../drawables/use-drawable';
import { formatLength, formatNumber, formatPercent, formatPoint } from '../../format';
import type { View, ViewProps } from '../../frame/view';
import { ViewFrame } from '../../frame/view-frame';
import { paintOf } from '../../layers/paint';
import type { Model } from '../../model/model';
import { axisVector, diagonalOf, vector } from '../../model/vectors';
import { camera } from '../../scene/camera';
import { unit, upAxis } from '../../state/appearance';
import { useInspection } from '../../state/inspection';
import { useShortcuts } from '../../state/shortcuts';
import { useJob } from '../../state/use-job';
import { parseBed } from './bed';
import { millimetersPerUnit, options, printUnit } from './options';
import { PrintCheck } from './print-check';

const [CENTRE, THIN_SPOT] = [rgba('#1f8fff'), rgba('#19d3ff')];
/** How much to show around a thin place's thinnest point, in diagonals of the mesh. */
const REACH = { least: 0.02, most: 0.12 };

function flyTo(model: Model, { position, bounds, direction }: ThinPlace): void {
  const diagonal = diagonalOf(model.info.bounds);
  const reach = Math.max(REACH.least * diagonal, Math.min(REACH.most * diagonal, diagonalOf(bounds) / 3));
  const corner = (side: number) =>
    vector(position)
      .addScalar(side * reach)
      .toArray();
  // A little askew, since a wall that is seen square on shows no depth.
  camera.flyTo({ min: corner(-1), max: corner(1) }, vector(direction).addScalar(0.25));
}

function Option({ label, tip, children }: { label: string; tip: string; children: ComponentChildren }) {
  return (
    <div class="option" data-tip={tip}>
      <span class="field-label">{label}</span>
      {children}
    </div>
  );
}

interface LimitProps {
  name: 'minWall' | 'overhang' | 'density';
  label: string;
  tip: string;
  suffix: string;
  most?: number;
}

function NumberOption({ name, label, tip, suffix, most = Infinity }: LimitProps) {
  const parse = (typed: string) => {
    const value = parseNumber(typed.replace(suffix, '')) ?? 0;
    return value > 0 && value <= most ? value : null;
  };
  const text = formatNumber(options.value[name]);
  return (
    <Option label={label} tip={tip}>
      <TypedBox {...{ label, text, parse, suffix }} onChange={(value) => options.set({ [name]: value })} />
    </Option>
  );
}

function Mass({ model, measures }: { model: Model; measures: Result<'measure'> & { warnings: string[] } }) {
  const { volume, mass, centreOfMass, principalMoments, warnings } = measures;
  // The engine measured at a density of 1.
  const gramsPerCubicUnit = options.value.density * (millimetersPerUnit.value / 10) ** 3;
  const grams = (mass ?? 0) * gramsPerCubicUnit;
  const [massUnit, gramsEach] = grams < 1000 ? ['g', 1] : ['kg', 1000];
  const inertiaUnit = `${massUnit} ${unitNamed(printUnit.value)!.symbol}²`;
  return (
    <Section title="Mass">
      <Warnings texts={warnings.map((text) => text.replace(', with solidify', ''))} />
      {centreOfMass && principalMoments && (
        <>
          <NumberOption
            name="density"
            label="Density"
            suffix="g/cm³"
            tip="PLA 1.24, PETG 1.27, ABS 1.04, aluminium 2.7, steel 7.85"
          />
          <Figures>
            <Figure label="Volume">{formatMeasure(volume!, 3, printUnit.value)}</Figure>
            <Figure
              label="Mass"
              tip="Filled solid"
            >{`${formatNumber(grams / gramsEach)} ${massUnit}`}</Figure>
            <Figure label="Centre" tip="Of mass">
              {formatPoint(centreOfMass, diagonalOf(model.info.bounds), 4)}
            </Figure>
            {principalMoments.map((moment, k) => (
              <Figure
                key={k}
                label={`${['Least', 'Middle', 'Most'][k]} inertia`}
                tip="A principal moment, about the centre of mass"
              >
                {`${formatNumber((moment * gramsPerCubicUnit) / gramsEach)} ${inertiaUnit}`}
              </Figure>
            ))}
          </Figures>
        </>
      )}
    </Section>
  );
}

function Triangles({ angles, edgeLength }: Result<'measure'>) {
  return (
    <Section title="Triangle shapes">
      <Figures>
        <Figure label="Angles">{`${formatNumber(angles.min, 3)}° to ${formatNumber(angles.max, 3)}°`}</Figure>
        <Figure label="Under 10°" tip="The share of the triangles that have such an angle">
          {formatPercent(angles.shareUnder10)}
        </Figure>
        <Figure label="Edge lengths">{`${formatNumber(edgeLength.min, 3)} to ${formatLength(edgeLength.max, unit.value, 3)}`}</Figure>
        <Figure label="Mean edge">{formatLength(edgeLength.mean, unit.value, 3)}</Figure>
      </Figures>
    </Section>
  );
}

/** The chosen map, with only what is past its limit in colour. */
function useLimitMap(model: Model, minWall: number) {
  const { map: kind, overhang } = options.value;
  const up = axisVector(upAxis.value).toArray();
  const layer = useJob('Computing the map', model, (work) => work.run('map', { mesh: model.id, kind, up }), [
    kind,
    kind === 'overhang' && upAxis.value,
  ]).value?.layer;
  return useMemo(() => {
    if (layer?.meaning === 'thickness')
      return { layer, ...thicknessColors(layer.range, minWall, printUnit.value) };
    return layer && paintOf(layer, { title: 'Overhang', scale: overhangScale(overhang) });
  }, [layer, minWall, overhang, printUnit.value]);
}

function Measure({ model }: ViewProps) {
  const { bed, overhang, map } = options.value;
  const [minWall, up] = [options.value.minWall / millimetersPerUnit.value, upAxis.value];
  const inspection = useInspection(model);
  const paint = useLimitMap(model, minWall);
  const {
    value: measures,
    current,
    halted,
  } = useJob('Measuring', model, (work) => work.run('measure', { mesh: model.id, minWall, overhang, up }), [
    minWall,
    overhang,
    up,
  ]);

  const places = measures?.thickness.places ?? [];
  const [picked, pick] = useState<ThinPlace>();
  const chosen = places.find((place) => place === picked);
  const choose = (place: ThinPlace | undefined) => {
    if (!place) return;
    pick(place);
    options.set({ map: 'thickness' });
    flyTo(model, place);
  };
  const step = (back: boolean) => {
    const next = chosen ? places.indexOf(chosen) + (back ? -1 : 1) : back ? -1 : 0;
    choose(places.at(next % places.length));
  };
  useShortcuts([
    { keys: ['n'], label: 'Next thin place; with Shift, previous', run: (_, shift) => step(shift) },
  ]);

  const centre = measures?.centreOfMass;
  const marks = useDrawable(
    () =>
      new Marks([
        { highlight: highlightOf(centre ? [centre] : []), color: CENTRE, onTop: true },
        { highlight: highlightOf(chosen ? [chosen.position] : []), color: THIN_SPOT, onTop: true },
      ]),
    [centre, chosen],
  );
  const grey = map === 'overhang' ? 'on the plate' : !!measures?.thickness.shareUnknown && 'no wall behind';
  const swatches = [
    ...(grey ? [{ color: MISSING, label: grey }] : []),
    ...(centre ? [{ color: CENTRE, label: 'centre of mass' }] : []),
  ];

  return (
    <ViewFrame
      panes={[{ surfaces: [{ model, paint }], objects: [marks] }]}
      legends={[paint?.legend, swatches.length > 0 && { swatches }]}
    >
      <Section title="Print check">
        <PrintCheck
          {...{ model, inspection, measures, chosen }}
          stale={!current && !halted}
          onChoose={choose}
        />
        {unit.value === null && (
          <Note>The file has no unit. Slicers take it as millimetres, and so does this.</Note>
        )}
        <Segmented
          label="Show"
          value={map}
          onChange={(map) => options.set({ map })}
          choices={[
            { value: 'thickness', label: 'Thin walls' },
            { value: 'overhang', label: 'Overhangs' },
          ]}
        />
        <div class="bed">
          <Option label="Bed" tip="The printer's width × depth × height">
            <TypedBox
              label="Bed"
              text={bed.join(' × ')}
              suffix="mm"
              parse={parseBed}
              onChange={(bed) => options.set({ bed })}
            />
          </Option>
        </div>
        <NumberOption name="minWall" label="Least wall" suffix="mm" tip="The thinnest wall that prints" />
        <NumberOption name="overhang" label="Most overhang" suffix="°" most={90} tip="From upright" />
      </Section>
      {measures && <Mass model={model} measures={measures} />}
      {measures && <Triangles {...measures} />}
    </ViewFrame>
  );
}

export const measure: View = {
  title: 'Measure',
  icon: 'law',
  description: 'whether it will print, its mass and inertia, and the shapes of its triangles',
  Component: Measure,
};
