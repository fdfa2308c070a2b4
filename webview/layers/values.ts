import { DataUtils } from 'three';
import { MISSING_HALF, type PackedLayer } from '../../extension/protocol/operations/display';

/** Good to three digits of the layer's range. NaN where it has no value. */
export function valueAt(
  { values, offset, scale }: Pick<PackedLayer, 'values' | 'offset' | 'scale'>,
  index: number,
): number {
  return values[index] === MISSING_HALF ? NaN : offset + scale * DataUtils.fromHalfFloat(values[index]);
}
