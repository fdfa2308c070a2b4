import { Actions, Button } from '../../controls/buttons';
import { Checkbox, Segmented } from '../../controls/choices';
import { Figure, Figures, Note, Section, Warnings } from '../../controls/layout';
import { ReachSlider } from '../../controls/reach-slider';
import { formatCountOf, unitSymbol } from '../../format';
import type { View, ViewProps } from '../../frame/view';
import { ViewFrame } from '../../frame/view-frame';
import { CLAY, rgba } from '../../layers/palette';
import { usePaint } from '../../layers/use-paint';
import { reachOf } from '../../layers/values';
import type { Model } from '../../model/model';
import { diagonalOf } from '../../model/vectors';
import type { Look } from '../../scene/surface';
import type { Pane } from '../../scene/viewport';
import { unit } from '../../state/appearance';
import { currentStep, file, stepIndex } from '../../state/document';
import { storedOptions } from '../../state/stored';
import { type JobOptions, useJob } from '../../state/use-job';
import type { Work } from '../../state/work';
import { Distances } from './figures';
import { chooseOther, compareWith, type Other, otherMesh, ownReach, useOther } from './other';
import { Units } from './units';

type Side = 'A' | 'B';

const options = storedOptions('compare', { overlaid: false, seeThrough: false, mapOn: 'A' as Side | null });

const SIDES = ['A', 'B'] as const;
const COLORS = { A: rgba('#f59a2e'), B: rgba('#2b83e0') };
/** A map of two equal surfaces should not colour in their rounding. In diagonals. */
const LEAST_REACH = 1e-5;
/** The last comparison stays up until the next is ready, and some get through however often the files change. */
const WHILE_FILES_CHANGE: JobOptions = { outlastsModel: true, patienceMilliseconds: 3000 };

const oppositeOf = (side: Side | null): Side => (side === 'A' ? 'B' : 'A');

/** The map holds on to the versions that it is of. */
async function mapDistance(work: Work, models: Record<Side, Model>, mapOn: Side) {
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
  const names = {
    A: stepIndex.value > 0 ? currentStep.value!.label : file.value!.name,
    B: other.opened.name,
  };
  const diagonal = diagonalOf(model.info.bounds);
  const wanted = { A: model, B: other.model };
  const map = useJob(
    'Mapping the distance',
    model,
    wantedSide && ((work) => mapDistance(work, wanted, wantedSide)),
    [other, wantedSide],
    WHILE_FILES_CHANGE,
  );
  const figures = useJob(
    'Comparing',
    model,
    (work) => work.run('compare', { mesh: model.id, other: other.model.id, ignoreUnits: true }),
    [other],
    WHILE_FILES_CHANGE,
  );
  const { models, mapOn } = map.value ?? { models: wanted, mapOn: wantedSide };
  const opposite = oppositeOf(mapOn);

  const usual = Math.max(map.value ? reachOf(map.value.layer) : 0, diagonal * LEAST_REACH);
  const reach = ownReach.value ?? usual;
  const paint = usePaint(map.value?.layer, {
    title: `Distance from ${mapOn} to ${opposite}`,
    words: [`inside ${opposite}`, `outside ${opposite}`],
    range: [-reach, reach],
  });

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
            <Figure key={side} label={side} tip={formatCountOf(models[side].info.triangles, 'triangle')}>
              {names[side]}
            </Figure>
          ))}
          {other.opened.commit && <Figure label="Commit">{other.opened.commit}</Figure>}
        </Figures>
        <Units other={other.opened.mesh} />
        <Warnings texts={other.opened.warnings.map((warning) => `B: ${warning}`)} />
        <Sources />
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
      </Section>
      <Distances outcome={figures.value} stale={!figures.current} diagonal={diagonal} />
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
  Component: Compare,
};
