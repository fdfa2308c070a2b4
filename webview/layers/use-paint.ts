import { useMemo } from 'preact/hooks';
import type { PaintOptions } from '../../extension/protocol/color-scale';
import type { PackedLayer } from '../../extension/protocol/operations/display';
import { unit } from '../state/appearance';
import { type Paint, paintOf } from './paint';

/** A layer's colours and legend, in the file's unit. `inputs` are what a given scale's colours depend on. */
export function usePaint(
  layer: PackedLayer | undefined,
  options: PaintOptions = {},
  inputs: unknown[] = [],
): Paint | undefined {
  return useMemo(
    () => layer && paintOf(layer, { unit: unit.value, ...options }),
    [layer, unit.value, JSON.stringify(options), ...inputs],
  );
}
