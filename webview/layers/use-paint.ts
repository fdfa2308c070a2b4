import { useMemo } from 'preact/hooks';
import type { PackedLayer } from '../../extension/protocol/operations/display';
import { unit } from '../state/appearance';
import { type Paint, paintOf, type PaintOptions } from './color-scale';

/** A layer's colours and legend, in the file's unit. */
export function usePaint(layer: PackedLayer | undefined, options: PaintOptions = {}): Paint | undefined {
  return useMemo(
    () => layer && paintOf(layer, { unit: unit.value, ...options }),
    [layer, unit.value, JSON.stringify(options)],
  );
}
