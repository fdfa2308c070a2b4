import { signal } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import type { Vector3 } from 'three';
import { rgba } from '../../../extension/protocol/palette';
import { Button } from '../../controls/buttons';
import { Checkbox, Segmented } from '../../controls/choices';
import { Note, Section } from '../../controls/layout';
import { parseNumber } from '../../controls/parse-number';
import { highlightOf, type Mark, Marks } from '../../drawables/marks';
import { useDrawable } from '../../drawables/use-drawable';
import { capitalized, formatCount } from '../../format';
import type { View, ViewProps } from '../../frame/view';
import { ViewFrame } from '../../frame/view-frame';
import { diagonalOf, vector } from '../../model/vectors';
import { paneSize, projection } from '../../scene/camera';
import type { PanePoint } from '../../scene/viewport';
import { upAxis } from '../../state/appearance';
import { useShortcuts } from '../../state/shortcuts';
import { storedOptions } from '../../state/stored';
import { Job } from '../../state/use-job';
import type { Work } from '../../state/work';
import { distanceText, FaceDetails, Measurement, VertexDetails } from './details';
import { useMap } from './maps';
import { type Element, findSpot, flyToSpot, pickSpot, type Spot } from './spots';

const options = storedOptions('probe', { measuring: false, snap: false, element: 'vertex' as Element });

/** What has been picked or measured. It outlasts the view, for as long as its `basis` is the same. */
const probed = signal({ basis: '', spots: [] as Spot[] });
const NO_SPOTS: Spot[] = [];

const OUTLINE = rgba('#19d3ff');
const DOT = rgba('#ff3fa4');

function spotMarks({ face, vertex }: Spot): Mark[] {
  const edges = face?.outline.flatMap((corner, k, all) => [corner, all[(k + 1) % all.length]]) ?? [];
  return [
    { highlight: highlightOf([], edges), color: OUTLINE },
    { highlight: highlightOf(vertex ? [vertex.position] : []), color: DOT },
  ];
}

/** The gist, beside the place: in a narrow panel, the figures are out of sight. */
function Label({ over, children }: { over: Vector3; children: ComponentChildren }) {
  const at = projection.value.project(over);
  return (
    at && (
      <output class="spot-label floating" style={{ left: `${at.x}px`, top: `${at.y}px` }}>
        {children}
      </output>
    )
  );
}

const namesOf = ({ face, vertex }: Spot) =>
  capitalized([face && `face ${face.index}`, vertex && `vertex ${vertex.index}`].filter(Boolean).join(', '));

function GoTo({ model, onGo }: ViewProps & { onGo(element: Element, index: number): void }) {
  const [typed, setTyped] = useState('');
  const element = model.isPointCloud ? 'vertex' : options.value.element;
  const count = element === 'vertex' ? model.info.vertices : model.info.faces;
  const index = parseNumber(typed) ?? NaN;
  const valid = Number.isInteger(index) && index >= 0 && index < count;
  const wrong = !valid && typed.trim() !== '';
  const go = () => valid && onGo(element, index);
  return (
    <>
      <Segmented
        label="Go to"
        value={element}
        onChange={(element) => options.set({ element })}
        choices={[
          { value: 'vertex', label: 'Vertex' },
          { value: 'face', label: 'Face', disabled: model.isPointCloud },
        ]}
      />
      <div class="field">
        <span class="field-label">Index</span>
        <div class="go-to">
          <span class="number-box">
            <input
              type="text"
              inputMode="numeric"
              aria-label="Index"
              aria-invalid={wrong}
              placeholder={`0 to ${formatCount(count - 1)}`}
              value={typed}
              onInput={(event) => setTyped(event.currentTarget.value)}
              onKeyDown={({ key }) => key === 'Enter' && go()}
            />
          </span>
          <Button disabled={!valid} onClick={go}>
            Go
          </Button>
        </div>
      </div>
      {wrong && <Note warning>Type a whole number from 0 to {formatCount(count - 1)}.</Note>}
    </>
  );
}

function Probe({ model }: ViewProps) {
  const { measuring, snap } = options.value;
  const basis = [model.id, upAxis.value, measuring].join();
  const spots = probed.value.basis === basis ? probed.value.spots : NO_SPOTS;
  const job = useMemo(() => new Job<void>(), []);
  useLayoutEffect(() => {
    if (probed.peek().basis !== basis) probed.value = { basis, spots: [] };
    return () => job.stop();
  }, [basis]);

  /** A third point starts a new measurement, and a miss clears only a single spot. */
  const probe = (find: (work: Work) => Promise<Spot | null>) =>
    job.start('Probing', model, async (work) => {
      const spot = await find(work);
      const old = probed.peek();
      if (old.basis !== basis || (measuring && !spot)) return;
      const kept = measuring && old.spots.length === 1 ? old.spots : [];
      probed.value = { basis, spots: spot ? [...kept, spot] : [] };
    });
  const pick = (point: PanePoint) => probe((work) => pickSpot(work, model, point));
  const goTo = (element: Element, index: number) =>
    probe(async (work) => {
      const spot = await findSpot(work, model, element, index);
      if (!measuring) flyToSpot(model, spot);
      return spot;
    });
  useShortcuts([
    {
      keys: ['c'],
      label: 'Probe the centre of the picture',
      run: () => pick({ pane: 0, x: paneSize.value.width / 2, y: paneSize.value.height / 2 }),
    },
    { keys: ['m'], label: 'Pick or measure', run: () => options.set({ measuring: !measuring }) },
  ]);

  const spot = measuring ? undefined : spots.at(-1);
  const ends = measuring ? spots.map(({ position, vertex }) => (snap && vertex?.position) || position) : [];
  const line = ends.length === 2 ? ends : [];
  const marks = useDrawable(
    () =>
      new Marks(spot ? spotMarks(spot) : [{ highlight: highlightOf(ends, line), color: DOT, onTop: true }]),
    [spots, snap],
  );
  const map = useMap(model);
  const scale = diagonalOf(model.info.bounds);

  return (
    <ViewFrame
      panes={[{ surfaces: [{ model, paint: map.paint }], objects: [marks] }]}
      legends={[map.legend]}
      onClick={pick}
      overlay={
        <>
          <span class="crosshair" />
          {line.length > 0 && (
            <Label over={vector(line[0]).lerp(vector(line[1]), 0.5)}>
              <strong>{distanceText(line[0], line[1])}</strong>
            </Label>
          )}
          {spot && (
            <Label over={vector(spot.position)}>
              {namesOf(spot)} <strong>{map.textAt(spot)}</strong>
            </Label>
          )}
        </>
      }
    >
      <Section title="Probe">
        <Segmented
          wide
          label="A click"
          value={measuring}
          onChange={(measuring) => options.set({ measuring })}
          choices={[
            { value: false, label: 'Pick', tip: 'A click shows the face and the nearest vertex' },
            { value: true, label: 'Measure', tip: 'Two clicks give a distance' },
          ]}
        />
        <Note>
          Click {measuring ? 'two points' : 'the mesh'}, or press <kbd>C</kbd> for the centre of the picture.
        </Note>
        <GoTo model={model} onGo={goTo} />
        {measuring && !model.isPointCloud && (
          <Checkbox checked={snap} onChange={(snap) => options.set({ snap })}>
            Snap to vertices
          </Checkbox>
        )}
        {measuring && <Measurement ends={ends} scale={scale} />}
      </Section>
      {map.section}
      {spot?.face && <FaceDetails face={spot.face} scale={scale} />}
      {spot?.vertex && <VertexDetails vertex={spot.vertex} scale={scale} />}
    </ViewFrame>
  );
}

export const probe: View = {
  title: 'Probe',
  icon: 'inspect',
  description: 'indices, values and distances, and maps of thickness, overhang, curvature and quality',
  worksOnPoints: true,
  Component: Probe,
};
