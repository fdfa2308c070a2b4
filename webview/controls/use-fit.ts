import { useLayoutEffect, useRef } from 'preact/hooks';

/** Sets an element's `data-fit` to the first of `layouts` in which it `fits`, or else to the last. */
export function useFit<Target extends HTMLElement>(
  layouts: string[],
  fits: (element: Target) => boolean,
  content: unknown[],
) {
  const ref = useRef<Target>(null);
  useLayoutEffect(() => {
    const element = ref.current!;
    const measure = () => {
      for (const layout of layouts) {
        element.dataset.fit = layout;
        if (fits(element)) break;
      }
    };
    measure();
    // In the next frame, since a new layout may change the height that is being observed.
    const observer = new ResizeObserver(() => requestAnimationFrame(measure));
    observer.observe(element);
    return () => observer.disconnect();
  }, content);
  return ref;
}
