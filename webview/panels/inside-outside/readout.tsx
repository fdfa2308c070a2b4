import { MathUtils } from 'three';
import { regionOf } from '../../../extension/protocol/color-scale';
import { REGION_COLORS } from '../../../extension/protocol/palette';
import { ColorChip } from '../../controls/layout';
import type { PlaneImage } from '../../drawables/plane';
import { formatLength, formatNumber } from '../../format';
import { valueAt } from '../../layers/values';
import { projection } from '../../scene/camera';
import { hover } from '../../scene/navigation';
import { viewport } from '../../scene/viewport';
import { unit } from '../../state/appearance';
import type { SectionPlane } from './section-plane';

/** The widest that the readout gets. Nearer to the pane's edge, it moves to the cursor's other side. */
const READOUT_PIXELS = 220;

/** NaN outside the image. A smooth field is blended between its samples, as it is drawn. */
function valueIn({ patch, width, height, paint }: PlaneImage, s: number, t: number): number {
  const x = MathUtils.mapLinear(s, patch[0], patch[2], 0, width);
  const y = MathUtils.mapLinear(t, patch[1], patch[3], 0, height);
  if (x < 0 || x >= width || y < 0 || y >= height) return NaN;
  const at = (i: number, j: number) =>
    valueAt(paint.layer, MathUtils.clamp(j, 0, height - 1) * width + MathUtils.clamp(i, 0, width - 1));
  if (paint.layer.meaning === 'winding') return at(Math.floor(x), Math.floor(y));
  const [i, j] = [Math.floor(x - 0.5), Math.floor(y - 0.5)];
  const along = (row: number) => MathUtils.lerp(at(i, row), at(i + 1, row), x - 0.5 - i);
  return MathUtils.lerp(along(j), along(j + 1), y - 0.5 - j);
}

/** The value under the cursor, from the first of the images that has one there. */
export function Readout({ plane, images }: { plane: SectionPlane; images: PlaneImage[] }) {
  const pointer = hover.value;
  const hit = pointer && plane.hit(viewport.rayAt(pointer));
  if (!hit) return null;
  const value = images.map((image) => valueIn(image, hit.s, hit.t)).find(Number.isFinite);
  if (value === undefined) return null;

  const { layer, scale } = images[0].paint;
  const [region, color, text] =
    layer.meaning === 'winding'
      ? [regionOf(value), REGION_COLORS[regionOf(value)], (Math.round(value * 100) / 100 + 0).toFixed(2)]
      : [value < 0 ? 'inside' : 'outside', scale.colorAt(value), formatLength(value, unit.value, 3)];
  const { pose, lens } = projection.value;
  // The last digit is worth about a pixel.
  const decimals = MathUtils.clamp(3 - Math.floor(Math.log10(2 * pose.radius)), 0, 20);
  const place = plane
    .pointAt(hit.s, hit.t)
    .toArray()
    .map((coordinate) => formatNumber(Number(coordinate.toFixed(decimals)), 12));
  return (
    <output
      class="readout floating"
      data-side={pointer.x > lens.width - READOUT_PIXELS ? 'left' : 'right'}
      style={{ left: `${pointer.x}px`, top: `${pointer.y}px` }}
    >
      <span>
        <ColorChip color={color} /> <strong>{region}</strong> {text.replace(/^-/, '−')}
      </span>{' '}
      <small>{place.join('; ')}</small>
    </output>
  );
}
