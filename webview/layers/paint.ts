import { type Colors, colorsOf, type PaintOptions } from '../../extension/protocol/color-scale';
import type { PackedLayer } from '../../extension/protocol/operations/display';

/** A layer with its colours, ready to draw, and the legend that explains them. */
export interface Paint extends Colors {
  layer: PackedLayer;
}

export const paintOf = (layer: PackedLayer, options?: PaintOptions): Paint => ({
  layer,
  ...colorsOf(layer, options),
});
