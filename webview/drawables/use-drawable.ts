import { useLayoutEffect, useMemo } from 'preact/hooks';
import { viewport } from '../scene/viewport';

/** Makes something to draw, and frees it when `inputs` change or the view closes. */
export function useDrawable<T extends { dispose(): void } | null | undefined>(
  make: () => T,
  inputs: unknown[],
): T {
  const drawable = useMemo(make, inputs);
  useLayoutEffect(() => () => void (drawable && viewport.retire(drawable)), [drawable]);
  return drawable;
}
