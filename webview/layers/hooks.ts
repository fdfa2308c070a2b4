import { useLayoutEffect, useMemo } from 'preact/hooks';
import type { PackedLayer } from '../../extension/protocol/operations/display';
import { viewport } from '../scene/viewport';
import { unit } from '../state/appearance';
import { type Paint, paintOf, type PaintOptions } from './color-scale';

/** Makes something to draw, and frees it when `inputs` change or the view closes. */
export function useDrawable<T extends { dispose(): void } | null | undefined>(
  make: () => T,
  inputs: unknown[],
): T {
  const drawable = useMemo(make, inputs);
  useLayoutEffect(() => () => void (drawable && viewport.retire(drawable)), [drawable]);
  return drawable;
}

/** A layer's colours and legend, in the file's unit. */
export function usePaint(layer: PackedLayer | undefined, options: PaintOptions = {}): Paint | undefined {
  return useMemo(
    () => layer && paintOf(layer, { unit: unit.value, ...options }),
    [layer, unit.value, JSON.stringify(options)],
  );
}
