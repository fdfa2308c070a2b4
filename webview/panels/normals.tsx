import { MathUtils } from 'three';
import type { Swatch } from '../../extension/protocol/color-scale';
import type { NormalOptions } from '../../extension/protocol/operations/normals';
import { BACK_FACE, CLAY, COMPUTED_NORMAL, STORED_NORMAL } from '../../extension/protocol/palette';
import { Checkbox, Segmented, Select } from '../controls/choices';
import { DRAWINGS } from '../controls/drawings';
import { Figure, Figures, Note, Section } from '../controls/layout';
import { Slider } from '../controls/slider';
import { Arrows } from '../drawables/arrows';
import { useDrawable } from '../drawables/use-drawable';
import { formatCount, formatNumber, formatTiming } from '../format';
import type { View, ViewProps } from '../frame/view';
import { ViewFrame } from '../frame/view-frame';
import { usePaint } from '../layers/use-paint';
import { diagonalOf } from '../model/vectors';
import { hiddenPartsOf } from '../state/parts';
import { storedOptions } from '../state/stored';
import { useJob } from '../state/use-job';

const options = storedOptions('normals', {
  per: 'vertex' as NonNullable<NormalOptions['per']>,
  weight: 'angle' as NonNullable<NormalOptions['weight']>,
  surface: 'plain' as 'plain' | 'direction' | 'deviation',
  arrows: true,
  stored: false,
  /** Percent of the mesh's diagonal. Null follows how fine the mesh is. */
  length: null as number | null,
  count: 1500,
  backFaces: true,
});

/** More would hide the surface on any screen. */
const MOST_ARROWS = 200_000;
/** In percent of the diagonal: long enough to show a direction, and short enough to stay in the picture. */
const USUAL_LENGTHS = { least: 2.5, most: 12 };

/** About the distance between that many arrows, so that those of a coarse mesh are long. */
function usualLength(arrows: number): number {
  return MathUtils.clamp(Math.floor(100 / Math.sqrt(arrows)), USUAL_LENGTHS.least, USUAL_LENGTHS.most);
}

const SWATCHES = {
  computed: { color: COMPUTED_NORMAL, label: 'computed' },
  stored: { color: STORED_NORMAL, label: 'stored in the file' },
  back: {
    color: BACK_FACE,
    label: 'back face',
    striped: true,
    hint: 'Seen from behind: a flipped face, or the inside through a hole.',
  },
} satisfies Record<string, Swatch>;

function Normals({ model }: ViewProps) {
  const { id: mesh, isPointCloud, info } = model;
  const { weight, backFaces, arrows } = options.value;
  const storedOn = info.attributes.find(({ name }) => name === 'normal')?.domain;
  const showStored = storedOn !== undefined && (options.value.stored || isPointCloud);
  // Normals that a file stores on faces can only be held against those of faces.
  const facesOnly = showStored && storedOn === 'face';
  const per = isPointCloud ? 'vertex' : facesOnly ? 'face' : options.value.per;
  const surface =
    isPointCloud || (options.value.surface === 'deviation' && !storedOn) ? 'plain' : options.value.surface;
  const most = Math.min(MOST_ARROWS, per === 'face' ? info.faces : info.vertices);
  const count = Math.min(options.value.count, most);
  const length = options.value.length ?? usualLength(most);
  const hiddenParts = hiddenPartsOf(model.info);

  const sampled = useJob(
    'Computing normals',
    model,
    arrows ? (work) => work.run('normalGlyphs', { mesh, per, weight, count, hiddenParts }) : null,
    [per, weight, count, hiddenParts.join()],
  );
  const colored = useJob(
    'Computing normals',
    model,
    surface === 'plain'
      ? null
      : (work) =>
          surface === 'direction'
            ? work.run('normalLayer', { mesh, per, weight })
            : work.run('normalDeviation', { mesh, weight }),
    [surface, per, weight],
  );

  const glyphs = sampled.value?.glyphs;
  const computed = useDrawable(
    () => glyphs && new Arrows(glyphs, glyphs.positions, glyphs.computed, COMPUTED_NORMAL),
    [glyphs],
  );
  const stored = useDrawable(
    () => (glyphs && showStored ? new Arrows(glyphs, glyphs.positions, glyphs.stored, STORED_NORMAL) : null),
    [glyphs, showStored],
  );
  const layer = colored.value?.layer;
  const deviation = layer?.meaning === 'angle' ? layer : undefined;
  const paint = usePaint(layer, { title: deviation ? 'Stored against computed' : 'Normal direction' });
  const fileLength = (diagonalOf(info.bounds) * length) / 100;
  const swatches = [
    ...(arrows && !isPointCloud ? [SWATCHES.computed] : []),
    ...(arrows && showStored ? [SWATCHES.stored] : []),
    ...(backFaces && !isPointCloud ? [SWATCHES.back] : []),
  ];
  const timed = colored.value ?? sampled.value;

  return (
    <ViewFrame
      panes={[
        {
          surfaces: [{ model, paint, color: CLAY, backFaces }],
          // Longer, so that a stored normal that agrees still shows past the computed one.
          objects: [stored?.withLength(fileLength * 1.35), computed?.withLength(fileLength)],
        },
      ]}
      legends={[paint?.legend, swatches.length > 0 && { swatches }]}
    >
      <Section title="Normals">
        {isPointCloud ? (
          <Note>
            {storedOn
              ? 'These are the normals that the file stores.'
              : 'This file has only points, and stores no normals.'}
          </Note>
        ) : (
          <>
            <Segmented
              label="Of"
              value={per}
              onChange={(per) => options.set({ per })}
              choices={[
                {
                  value: 'vertex',
                  label: 'Vertices',
                  disabled: facesOnly,
                  tip: facesOnly ? 'This file stores its normals on faces' : undefined,
                },
                { value: 'face', label: 'Faces' },
              ]}
            />
            <Segmented
              label="Weight"
              value={weight}
              onChange={(weight) => options.set({ weight })}
              choices={(
                [
                  { value: 'angle', label: 'Angle', tip: 'Each face counts by its angle at the vertex' },
                  { value: 'area', label: 'Area', tip: 'Each face counts by its area' },
                  { value: 'uniform', label: 'Equal', tip: 'Each face counts the same' },
                ] as const
              ).map((choice) => ({ ...choice, disabled: per === 'face' }))}
            />
            <Select
              label="Colour"
              value={surface}
              onChange={(surface) => options.set({ surface })}
              choices={[
                { value: 'plain', label: 'Plain' },
                { value: 'direction', label: 'Normal direction' },
                { value: 'deviation', label: 'Stored against computed', disabled: !storedOn },
              ]}
            />
            <Checkbox checked={backFaces} onChange={(backFaces) => options.set({ backFaces })}>
              Mark back faces
            </Checkbox>
          </>
        )}
        <Checkbox checked={arrows} onChange={(arrows) => options.set({ arrows })}>
          Arrows
        </Checkbox>
        {arrows && (
          <>
            {!isPointCloud && (
              <Checkbox
                checked={showStored}
                disabled={!storedOn}
                tip={storedOn ? undefined : 'This file stores no normals'}
                onChange={(stored) => options.set({ stored })}
              >
                Also the file's stored normals
              </Checkbox>
            )}
            <Slider
              label="Length"
              tip="As a share of the mesh's diagonal"
              suffix="%"
              min={0.1}
              max={20}
              step={0.01}
              logarithmic
              whole={100}
              value={length}
              onChange={(length) => options.set({ length })}
            />
            <Slider
              label="Density"
              tip="About how many arrows to draw"
              min={Math.min(50, Math.ceil(most / 4))}
              max={most}
              step={1}
              logarithmic
              whole={most}
              format={formatCount}
              value={count}
              onChange={(count) => options.set({ count })}
            />
          </>
        )}
        <Figures>
          {arrows && (
            <Figure label="Arrows drawn">{glyphs && formatCount(glyphs.positions.length / 3)}</Figure>
          )}
          {deviation && (
            <Figure label="Largest difference">{`${formatNumber(deviation.range[1], 3)}°`}</Figure>
          )}
          {timed && <Figure label="Time">{formatTiming(timed)}</Figure>}
        </Figures>
      </Section>
    </ViewFrame>
  );
}

export const normals: View = {
  title: 'Normals',
  icon: DRAWINGS.normals,
  description: 'which way the surface faces',
  worksOnPoints: true,
  Component: Normals,
};
