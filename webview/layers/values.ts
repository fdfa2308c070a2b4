import { DataUtils } from 'three';
import {
  LEAK_THRESHOLD,
  MISSING_HALF,
  type PackedLayer,
  type Region,
} from '../../extension/protocol/operations/display';

/** Good to three digits of the layer's range. NaN where it has no value. */
export function valueAt({ values, offset, scale }: PackedLayer, index: number): number {
  return values[index] === MISSING_HALF ? NaN : offset + scale * DataUtils.fromHalfFloat(values[index]);
}

export function regionOf(winding: number): Region {
  const whole = Math.round(winding);
  if (Math.abs(winding - whole) > LEAK_THRESHOLD) return 'leak';
  return whole < 0 ? 'inverted' : whole === 0 ? 'outside' : whole === 1 ? 'inside' : 'overlap';
}

/** The largest size of any value. */
export const reachOf = ({ range }: PackedLayer) => Math.max(...range.map(Math.abs));
