import { useLayoutEffect, useRef } from 'preact/hooks';
import { reachOf } from '../../../extension/protocol/color-scale';
import { deviationScale, usualReach } from '../../../extension/protocol/deviation-colors';
import { CLAY, rgba } from '../../../extension/protocol/palette';
import { Actions, Button } from '../../controls/buttons';
import { Checkbox, Segmented } from '../../controls/choices';
import { Figure, Figures, Note, Section, Warnings } from '../../controls/layout';
import { ReachSlider } from '../../controls/reach-slider';
import { formatCountOf, unitSymbol } from '../../format';
import type { View, ViewProps } from '../../frame/view';
import { ViewFrame } from '../../frame/view-frame';
import { usePaint } from '../../layers/use-paint';
import type { Model } from '../../model/model';
import { displaced } from '../../scene/subject';
import type { Look } from '../../scene/surface';
import type { Pane } from '../../scene/viewport';
import { unit } from '../../state/appearance';
import { currentStep, file, stepIndex } from '../../state/document';
import { save } from '../../state/saving';
import { storedOptions } from '../../state/stored';
import { useJob } from '../../state/use-job';
import type { Work } from '../../state/work';
import { AlignControl, type Pair, useAlignment } from './align';
import { Distances, measuring } from './figures';
import {
  chooseOther,
  compareWith,
  type Other,
  otherMesh,
  ownReach,
  useOther,
  WHILE_FILES_CHANGE,
} from './other';
import { Units } from './units';

type Side = 'A' | 'B';

const options = storedOptions('compare', { overlaid: false, seeThrough: false, mapOn: 'A' as Side | null });

const SIDES = ['A', 'B'] as const;
const COLORS = { A: rgba('#f59a2e'), B: rgba('#2b83e0') };

const sizeOf = ({ info, isPointCloud }: Model) =>
  isPointCloud ? formatCountOf(info.vertices, 'point') : formatCountOf(info.triangles, 'triangle');

const oppositeOf = (side: Side | null): Side => (side === 'A' ? 'B' : 'A');

/** The map holds on to the versions that it is of. */
async function mapDistance(work: Work, models: Pair, mapOn: Side) {
  for (const side of SIDES) work.own(models[side].retain());
  const params = { mesh: models[mapOn].id, other: models[oppositeOf(mapOn)].id, signed: true };
  return { models, mapOn, layer: (await work.run('distanceMap', params)).layer };
}

function Sources({ problem }: { problem?: string }) {
  return (
    <>
      {problem && (
        <div role="alert">
          <Note warning>{problem}</Note>
        </div>
      )}
      <Actions>
        <Button icon="file" onClick={chooseOther} tip="Compare with another file">
          Choose File…
        </Button>
        <Button
          icon="git-commit"
          onClick={() => compareWith({ kind: 'head' })}
          tip="Compare with the last commit"
        >
          HEAD
        </Button>
      </Actions>
    </>
  );
}

function Comparison({ model, other }: ViewProps & { other: Other }) {
  const { overlaid, seeThrough, mapOn: wantedSide } = options.value;
  const { oneWay, tolerance } = measuring.value;
  const names = {
    A: stepIndex.value > 0 ? currentStep.value!.label : file.value!.name,
    B: other.opened.name,
  };
  const { pair, pose, pending } = useAlignment(model, other);
  const map = useJob(
    'Mapping the distance',
    model,
    pair && wantedSide && ((work) => mapDistance(work, pair, wantedSide)),
    [pair, wantedSide],
    WHILE_FILES_CHANGE,
  );
  const figures = useJob(
    'Comparing',
    model,
    pair &&
      ((work) => {
        const [mesh, other] = SIDES.map((side) => work.own(pair[side].retain()).id);
        return work.run('compare', {
          mesh,
          other,
          oneWay,
          tolerance,
          ignoreUnits: true,
          assumeUnit: unit.value,
        });
      }),
    [pair, oneWay, tolerance, unit.value],
    WHILE_FILES_CHANGE,
  );
  const { models, mapOn } = map.value ?? { models: pair ?? { A: model, B: other.model }, mapOn: wantedSide };
  const opposite = oppositeOf(mapOn);
  useLayoutEffect(() => void (displaced.value = pose ? pair!.A : null), [pair]);
  useLayoutEffect(() => () => void (displaced.value = null), []);

  const isScan = oneWay || !!figures.value?.partial || SIDES.some((side) => models[side].isPointCloud);
  const median = isScan ? figures.value?.[mapOn === 'A' ? 'aToB' : 'bToA']?.median : undefined;
  const style = { isSigned: !models[opposite].isPointCloud, tolerance: figures.value?.tolerance ?? null };
  const layer = map.value?.layer;
  const usual = usualReach(style, {
    largest: layer ? reachOf(layer) : 0,
    median,
    bounds: models.B.info.bounds,
  });
  const reach = ownReach.value ?? usual;
  const scale = deviationScale(style, reach);
  const paint = usePaint(
    layer,
    {
      title: `Distance from ${mapOn} to ${opposite}`,
      words: style.isSigned ? [`inside ${opposite}`, `outside ${opposite}`] : undefined,
      range: [scale.min, scale.max],
      scale,
    },
    [style.tolerance],
  );

  const saveMap = () =>
    save((work) => {
      const { models, mapOn, ...colors } = shown.current;
      if (!mapOn) throw new Error('There is no map for these settings yet.');
      const [mesh, to] = [mapOn, oppositeOf(mapOn)].map((side) => work.own(models[side].retain()).id);
      return work.call('saveDeviation', { mesh, other: to, source: other.source, ...colors });
    });
  // A save waits for the work that is under way, and then takes what is shown.
  const shown = useRef({ models, mapOn, reach, tolerance: style.tolerance });
  shown.current = {
    models,
    mapOn: map.current && !pending ? mapOn : null,
    reach,
    tolerance: style.tolerance,
  };

  function lookOf(side: Side): Look {
    if (side === mapOn) return { model: models[side], paint, color: CLAY };
    if (!overlaid) return { model: models[side], color: mapOn ? CLAY : undefined };
    if (mapOn) return { model: models[side], color: CLAY, opacity: 0.4 };
    return { model: models[side], color: COLORS[side], opacity: seeThrough ? 0.7 : 1 };
  }
  const panes: Pane[] = overlaid
    ? [{ surfaces: SIDES.map(lookOf) }]
    : SIDES.map((side) => ({ label: side, detail: names[side], surfaces: [lookOf(side)] }));
  const swatches = SIDES.map((side) => ({ color: COLORS[side], label: `${side}: ${names[side]}` }));

  return (
    <ViewFrame panes={panes} legends={[paint?.legend, overlaid && !mapOn && { swatches }]}>
      <Section title="Compare">
        <Figures>
          {SIDES.map((side) => (
            <Figure key={side} label={side} tip={sizeOf(models[side])}>
              {names[side]}
            </Figure>
          ))}
          {other.opened.commit && <Figure label="Commit">{other.opened.commit}</Figure>}
        </Figures>
        <Units other={other.opened.mesh} />
        <Warnings texts={other.opened.warnings.map((warning) => `B: ${warning}`)} />
        <Sources />
        <AlignControl pose={pose} stale={pending} />
        <Segmented
          wide
          label="Layout"
          value={overlaid}
          onChange={(overlaid) => options.set({ overlaid })}
          choices={[
            { value: false, label: 'Side by side' },
            { value: true, label: 'Overlaid' },
          ]}
        />
        <Segmented
          label="Map"
          value={wantedSide}
          onChange={(mapOn) => options.set({ mapOn })}
          choices={[
            { value: 'A', label: 'On A', tip: 'Colours A by its signed distance to B' },
            { value: 'B', label: 'On B', tip: 'Colours B by its signed distance to A' },
            { value: null, label: 'None' },
          ]}
        />
        {mapOn && (
          <ReachSlider
            usual={usual}
            value={reach}
            suffix={unitSymbol(unit.value)}
            onChange={(reach) => (ownReach.value = reach)}
          />
        )}
        {overlaid && !mapOn && (
          <Checkbox checked={seeThrough} onChange={(seeThrough) => options.set({ seeThrough })}>
            See through the surfaces
          </Checkbox>
        )}
        {mapOn && (
          <Actions>
            <Button
              icon="save"
              onClick={saveMap}
              tip={`Write ${mapOn} as it is shown to a PLY file, with its distances and colours`}
            >
              Save Map…
            </Button>
          </Actions>
        )}
      </Section>
      <Distances outcome={figures.value} stale={!figures.current || pending} />
    </ViewFrame>
  );
}

function Compare({ model }: ViewProps) {
  const { other, problem } = useOther(model);
  if (other) return <Comparison model={model} other={other} />;
  return (
    <ViewFrame panes={[{ surfaces: [{ model }] }]}>
      <Section title="Compare">
        {!problem && (
          <Note>
            {otherMesh.value
              ? 'Reading the other mesh…'
              : 'See how this mesh differs from another file, or from its last commit in Git.'}
          </Note>
        )}
        <Sources problem={problem} />
      </Section>
    </ViewFrame>
  );
}

export const compare: View = {
  title: 'Compare',
  icon: 'git-compare',
  description: 'the distance to another file, or to the last commit',
  worksOnPoints: true,
  Component: Compare,
};
