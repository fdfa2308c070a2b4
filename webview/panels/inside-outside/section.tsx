import { useMemo } from 'preact/hooks';
import { MathUtils } from 'three';
import type { Axis } from '../../../extension/protocol/messages';
import { Button } from '../../controls/buttons';
import { Checkbox, Segmented } from '../../controls/choices';
import { ColorChip, Figure, Figures, Note, Section } from '../../controls/layout';
import { Slider } from '../../controls/slider';
import { formatNumber, formatTiming } from '../../format';
import { paintOf } from '../../layers/color-scale';
import { useDrawable } from '../../layers/hooks';
import { CLAY, REGION_COLORS } from '../../layers/palette';
import { type PlaneImage, PlaneLayer } from '../../layers/plane';
import { regionOf, valueAt } from '../../layers/values';
import { camera, projection } from '../../scene/camera';
import { hover } from '../../scene/navigation';
import { axisVector } from '../../scene/projection';
import { viewport } from '../../scene/viewport';
import { Handle } from '../../shell/handle';
import type { ViewProps } from '../../shell/view';
import { ViewFrame } from '../../shell/view-frame';
import { upAxis } from '../../state/appearance';
import { useShortcuts } from '../../state/shortcuts';
import { useJob } from '../../state/use-job';
import { ModeSwitch, options } from './options';
import { SectionPlane } from './section-plane';

/** Coarse images, at two bytes a sample, stay under 100 KB for a slow link. */
const SAMPLES = { coarse: 200 ** 2, fine: 800 ** 2 };
const FRONT_AXIS: Record<Axis, Axis> = { y: 'z', z: 'y', x: 'y' };

const rounded = (value: number) => Math.round(value * 10) / 10;
const moveTo = (position: number) => options.set({ position: rounded(MathUtils.clamp(position, 0, 100)) });

function Handles({ plane }: { plane: SectionPlane }) {
  const { normal, u, v } = plane;
  // The handles keep to the right and the top, whichever side the plane is seen from.
  const [right, top] = [u, v].map((side, index) => {
    const seen = side.clone().applyQuaternion(projection.value.rotation.clone().invert());
    return (index === 0 ? seen.x : seen.y) >= 0 ? 1 : -1;
  });
  const at = (s: number, t: number) => plane.pointAt(0.5 + (s * right) / 2, 0.5 + (t * top) / 2);
  const rotating = (angle: 'turn' | 'tilt', arm: number) => () => {
    const start = options.value[angle];
    return (distance: number) =>
      options.set({
        [angle]: Math.round(MathUtils.clamp(start + MathUtils.radToDeg(distance / arm), -90, 90)),
      });
  };
  const moving = () => {
    const start = options.value.position;
    return (distance: number) => moveTo(start + (100 * distance) / plane.travel);
  };
  return (
    <>
      <Handle
        label="Drag to turn the plane"
        icon="sync"
        at={at(1, 0)}
        along={normal}
        onDrag={rotating('turn', (-right * u.length()) / 2)}
      />
      <Handle
        label="Drag to tilt the plane"
        icon="sync"
        at={at(0, 1)}
        along={normal}
        onDrag={rotating('tilt', (top * v.length()) / 2)}
      />
      <Handle
        prominent
        label="Drag to move the plane"
        icon="arrow-both"
        at={at(1, 1)}
        along={normal}
        onDrag={moving}
      />
    </>
  );
}

/** The value under the cursor. */
function Readout({ plane, image }: { plane: SectionPlane; image: PlaneImage }) {
  const pointer = hover.value;
  const hit = pointer && plane.hit(viewport.rayAt(pointer));
  if (!hit) return null;
  const { width, height, paint } = image;
  const winding = valueAt(paint.layer, Math.floor(hit.t * height) * width + Math.floor(hit.s * width));
  const region = regionOf(winding);
  const decimals = MathUtils.clamp(3 - Math.floor(Math.log10(plane.u.length())), 0, 20);
  const place = plane
    .pointAt(hit.s, hit.t)
    .toArray()
    .map((value) => formatNumber(Number(value.toFixed(decimals)), 12));
  return (
    <output
      class="readout floating"
      data-side={pointer.x > projection.value.lens.width - 220 ? 'left' : 'right'}
      style={{ left: `${pointer.x}px`, top: `${pointer.y}px` }}
    >
      <span>
        <ColorChip color={REGION_COLORS[region]} /> <strong>{region}</strong>{' '}
        {(Math.round(winding * 100) / 100 + 0).toFixed(2).replace('-', '−')}
      </span>{' '}
      <small>{place.join('; ')}</small>
    </output>
  );
}

export function SectionView({ model }: ViewProps) {
  const { position, turn, tilt, cut } = options.value;
  const up = upAxis.value;
  const axis = options.value.axis ?? FRONT_AXIS[up];
  const plane = useMemo(
    () => new SectionPlane({ axis, position, turn, tilt }, model.info.bounds, up),
    [axis, position, turn, tilt, model, up],
  );
  useShortcuts([
    {
      keys: [',', '.'],
      label: 'Move the section plane',
      run: (key) => moveTo(position + (key === ',' ? -1 : 1)),
    },
  ]);

  const job = useJob(
    'Computing winding numbers',
    model,
    async function* (work) {
      const sample = async (samples: number) => {
        const size = plane.resolution(samples);
        const sides = { corner: plane.corner.toArray(), u: plane.u.toArray(), v: plane.v.toArray() };
        const field = await work.run('windingOnPlane', { mesh: model.id, ...sides, ...size });
        return { ...size, field, paint: paintOf(field.layer, { title: 'Winding number' }) };
      };
      yield sample(SAMPLES.coarse);
      await work.rest();
      yield sample(SAMPLES.fine);
    },
    [plane],
    { patienceMilliseconds: 2000 },
  );
  const image = job.value;
  const layer = useDrawable(() => new PlaneLayer(), []);
  const faceOn = () => {
    const toEye = axisVector('z').applyQuaternion(projection.peek().rotation);
    camera.lookFrom(plane.normal.clone().multiplyScalar(plane.normal.dot(toEye) < 0 ? -1 : 1));
  };
  const angle = { min: -90, max: 90, step: 1, suffix: '°' };

  return (
    <ViewFrame
      panes={[
        {
          surfaces: [
            {
              model,
              color: CLAY,
              ...(cut ? { cut: { point: plane.centre, normal: plane.normal } } : { opacity: 0.4 }),
            },
          ],
          objects: [layer.show(plane, image)],
        },
      ]}
      legends={[image?.paint.legend]}
      overlay={
        <>
          <Handles plane={plane} />
          {image && <Readout plane={plane} image={image} />}
        </>
      }
    >
      <Section title="Inside/Outside">
        <ModeSwitch />
        <Segmented
          label="Across"
          value={turn === 0 && tilt === 0 ? axis : null}
          onChange={(axis) => options.set({ axis, turn: 0, tilt: 0 })}
          choices={(['x', 'y', 'z'] as const).map((value) => ({ value, label: value.toUpperCase() }))}
        />
        <Slider
          label="Position"
          suffix="%"
          min={0}
          max={100}
          step={0.1}
          whole={100}
          value={position}
          onChange={moveTo}
        />
        <Slider label="Turn" {...angle} value={turn} onChange={(turn) => options.set({ turn })} />
        <Slider label="Tilt" {...angle} value={tilt} onChange={(tilt) => options.set({ tilt })} />
        <Checkbox checked={cut} onChange={(cut) => options.set({ cut })}>
          Cut away the near side
        </Checkbox>
        <Button icon="eye" onClick={faceOn}>
          Face the Plane
        </Button>
        <Figures stale={!job.current}>
          <Figure label="Range" tip="The least and greatest winding number on the plane">
            {image?.field.layer.range
              .map((value) => formatNumber(Math.round(value * 100) / 100))
              .join(' to ')}
          </Figure>
          <Figure label="Samples">{image && `${image.width} × ${image.height}`}</Figure>
          <Figure label="Time">{image && formatTiming(image.field)}</Figure>
        </Figures>
        {image?.field.exact === false && <Note>Far parts of the mesh were approximated.</Note>}
      </Section>
    </ViewFrame>
  );
}
