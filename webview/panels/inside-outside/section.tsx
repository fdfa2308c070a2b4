import { roundStep } from '../../../extension/protocol/grid';
import { CLAY } from '../../../extension/protocol/palette';
import { Button } from '../../controls/buttons';
import { Checkbox, Segmented, Select } from '../../controls/choices';
import { Figure, Figures, Note, Section, Warnings } from '../../controls/layout';
import { Slider } from '../../controls/slider';
import { PlaneLayer } from '../../drawables/plane';
import { useDrawable } from '../../drawables/use-drawable';
import { formatNumber, formatTiming, unitSymbol } from '../../format';
import type { ViewProps } from '../../frame/view';
import { ViewFrame } from '../../frame/view-frame';
import { diagonalOf } from '../../model/vectors';
import { camera, projection } from '../../scene/camera';
import { unit } from '../../state/appearance';
import { useShortcuts } from '../../state/shortcuts';
import { Handles } from './handles';
import { ModeSwitch, options } from './options';
import { usePlacement } from './placement';
import { Readout } from './readout';
import { useSectionImages } from './section-images';

/** Across the mesh's diagonal, until the user chooses: enough to read the field's shape, yet apart on the screen. */
const USUAL_CONTOURS = 50;

export function SectionView({ model }: ViewProps) {
  const { cut, field, toSolid } = options.value;
  const placement = usePlacement(model.info.bounds);
  const { setting, plane, change, moveTo } = placement;
  const { axis, position, turn, tilt } = setting;
  useShortcuts([
    {
      keys: [',', '.'],
      label: 'Move the section plane',
      run: (key) => moveTo(position + (key === ',' ? -1 : 1)),
    },
  ]);

  const { image, closeUp, current } = useSectionImages(
    model,
    plane,
    field === 'distance',
    field === 'distance' && toSolid,
  );
  const layers = [useDrawable(() => new PlaneLayer(), []), useDrawable(() => new PlaneLayer(), [])];
  const diagonal = diagonalOf(model.info.bounds) || 1;
  const spacing = options.value.contours ?? roundStep(diagonal / USUAL_CONTOURS);
  const showsDistance = image?.field.layer.meaning === 'signedDistance';
  const contours = showsDistance ? spacing : 0;
  const finest = closeUp ?? image;
  const faceOn = () =>
    camera.lookFrom(projection.peek().facingEye({ point: plane.centre, normal: plane.normal }));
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
          objects: [
            layers[0].show(plane, image, { contours, hidden: closeUp?.patch }),
            closeUp && layers[1].show(plane, closeUp, { contours }),
          ],
        },
      ]}
      legends={[image?.paint.legend]}
      overlay={
        <>
          <Handles {...placement} />
          {image && <Readout plane={plane} images={closeUp ? [closeUp, image] : [image]} />}
        </>
      }
    >
      <Section title="Inside/Outside">
        <ModeSwitch />
        <Select
          label="Colour"
          value={field}
          onChange={(field) => options.set({ field })}
          choices={[
            { value: 'winding', label: 'Winding number' },
            { value: 'distance', label: 'Signed distance' },
          ]}
        />
        {field === 'distance' && (
          <Checkbox
            checked={toSolid}
            tip="Leaves out buried faces, and turns shells that are inside out"
            onChange={(toSolid) => options.set({ toSolid })}
          >
            Measure to the solid
          </Checkbox>
        )}
        <Warnings texts={image?.field.warnings.map((text) => text.replace(' (--to-solid)', ''))} />
        <Segmented
          label="Across"
          value={turn === 0 && tilt === 0 ? axis : null}
          onChange={(axis) => change({ axis: axis!, turn: 0, tilt: 0 })}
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
        <Slider label="Turn" {...angle} value={turn} onChange={(turn) => change({ turn })} />
        <Slider label="Tilt" {...angle} value={tilt} onChange={(tilt) => change({ tilt })} />
        {field === 'distance' && (
          <Slider
            label="Contours every"
            min={diagonal / 1000}
            max={diagonal / 10}
            limits={[diagonal / 1e6, diagonal]}
            logarithmic
            whole={diagonal}
            suffix={unitSymbol(unit.value)}
            value={spacing}
            onChange={(value) => options.set({ contours: Number(value.toPrecision(3)) })}
          />
        )}
        <Checkbox checked={cut} onChange={(cut) => options.set({ cut })}>
          Cut away the near side
        </Checkbox>
        <Button icon="eye" onClick={faceOn}>
          Face the Plane
        </Button>
        <Figures stale={!current}>
          <Figure label="Range" tip="The least and greatest value on the plane">
            {image?.field.layer.range
              .map((value) => formatNumber(showsDistance ? value : Math.round(value * 100) / 100, 3))
              .join(' to ')}
          </Figure>
          <Figure label="Samples">
            {finest && `${finest.width} × ${finest.height}${closeUp ? ' in view' : ''}`}
          </Figure>
          <Figure label="Time">{finest && formatTiming(finest.field)}</Figure>
        </Figures>
        {image?.field.exact === false && <Note>Far parts of the mesh were approximated.</Note>}
      </Section>
    </ViewFrame>
  );
}
