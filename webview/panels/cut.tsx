// The plane is drawn on the mesh before, where it follows its slider or its handle at once.
import { MathUtils } from 'three';
import { AXES, type Axis, bulkOf, type MeshInfo } from '../../extension/protocol/mesh';
import { parsePlane, positionOf } from '../../extension/protocol/plane';
import { definitionOf } from '../../extension/protocol/steps';
import { Segmented } from '../controls/choices';
import { Note } from '../controls/layout';
import { Slider } from '../controls/slider';
import { TintedPlane } from '../drawables/tinted-plane';
import { useDrawable } from '../drawables/use-drawable';
import { formatNumber, unitSymbol } from '../format';
import { Handle } from '../frame/handle';
import type { ViewProps } from '../frame/view';
import { roundStep } from '../../extension/protocol/grid';
import type { Pane } from '../scene/viewport';
import { sourceUp, unitOf } from '../state/appearance';
import { draftOf } from '../state/drafts';
import { SectionPlane } from './inside-outside/section-plane';
import { StepView } from './step';
import { Form } from './step/form';

const draft = draftOf('cut');

/** Through the mesh. A dragged plane stops at round numbers that are about this many. */
const STOPS = 200;
/** Enough to read back as typed, and too few to show a float's noise. */
const DIGITS = 10;

const halfway = (axis: Axis) => `${axis}=50%`;

/** A plane that the step would refuse is drawn halfway. */
function placeOf(written: string, mesh: Pick<MeshInfo, 'bounds' | 'unit'>): { axis: Axis; at: number } {
  const plane = parsePlane(written) ?? { axis: sourceUp.value, at: '50%' };
  try {
    return { axis: plane.axis, at: positionOf(plane, mesh) };
  } catch {
    return placeOf(halfway(plane.axis), mesh);
  }
}

export function Cut({ model }: ViewProps) {
  const bounds = bulkOf(model.info);
  const suggested = { plane: halfway(sourceUp.value) };
  const { plane: written = suggested.plane, keep = 'both' } = draft.value;
  const { axis, at } = placeOf(`${written}`, { bounds, unit: unitOf(model) });
  const [low, high] = [bounds.min, bounds.max].map((corner) => corner[AXES.indexOf(axis)]);
  const stop = roundStep((high - low || 1) / STOPS);
  const slideTo = (place: number) => {
    const within = MathUtils.clamp(place, low + stop, high - stop);
    draft.set({ plane: `${axis}=${Number((Math.round(within / stop) * stop).toPrecision(15))}` });
  };
  const typeIn = (value: number, typed: string) =>
    draft.set({ plane: `${axis}=${value}${typed.trim().endsWith('%') ? '%' : ''}` });

  const position = 100 * MathUtils.inverseLerp(low, high, at);
  const plane = new SectionPlane({ axis, turn: 0, tilt: 0, position }, bounds, sourceUp.value);
  const drawn = useDrawable(() => new TintedPlane(), []);

  const controls = () => (
    <>
      <Note>{definitionOf('cut').summary}</Note>
      <Segmented
        label="Across"
        value={axis}
        onChange={(axis) => draft.set({ plane: halfway(axis) })}
        choices={AXES.map((value) => ({ value, label: value.toUpperCase() }))}
      />
      <Slider
        label="Position"
        tip="A coordinate, or a share of the way through, such as 50%"
        min={low}
        max={high}
        limits={[-Infinity, Infinity]}
        whole={100}
        suffix={unitSymbol(unitOf(model))}
        format={(value) => formatNumber(value, written.toString().endsWith('%') ? 4 : DIGITS)}
        value={at}
        onChange={(value, typed) => (typed === undefined ? slideTo(value) : typeIn(value, typed))}
      />
      <Form operation="cut" only={(name) => name === 'keep' || (name === 'gap' && keep === 'both')} />
    </>
  );
  const picture = ([before, after]: Pane[]) => ({
    panes: [{ ...before, objects: [drawn.show(plane)] }, after],
    overlay: (
      <Handle
        prominent
        label="Drag to move the plane"
        icon="arrow-both"
        at={plane.pointAt(1, 1)}
        along={plane.normal}
        onDrag={() => (distance) => slideTo(at + distance)}
      />
    ),
  });
  return <StepView model={model} operation="cut" {...{ suggested, controls, picture }} />;
}
