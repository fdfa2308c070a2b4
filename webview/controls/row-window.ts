import { useLayoutEffect, useRef, useState } from 'preact/hooks';

/** Browsers lay out nothing much taller. Beyond it, a pixel of scrolling passes more than a pixel of rows. */
const TALLEST_PIXELS = 8_000_000;
const SPARE_ROWS = 4;

interface RowWindowOptions {
  total: number;
  rowHeight: number;
  /** Of what sticks to the top of the scrolling element. */
  headerHeight?: number;
  /** The row that the keys move from, which is brought into sight when it changes. */
  active: number;
  onMove(index: number): void;
}

/** For a list of any length, of which only the rows in sight exist. */
export function useRowWindow({ total, rowHeight, headerHeight = 0, active, onMove }: RowWindowOptions) {
  const ref = useRef<HTMLDivElement>(null);
  const [{ scrollTop, visible }, setView] = useState({ scrollTop: 0, visible: 0 });
  const measure = () =>
    ref.current &&
    setView({ scrollTop: ref.current.scrollTop, visible: ref.current.clientHeight - headerHeight });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(measure);
    observer.observe(ref.current!);
    return () => observer.disconnect();
  }, []);

  const height = Math.min(total * rowHeight, TALLEST_PIXELS);
  const speed = height < total * rowHeight ? (total * rowHeight - visible) / (height - visible) : 1;
  const position = scrollTop * speed;
  useLayoutEffect(() => {
    if (active < 0 || visible <= 0) return;
    const [top, bottom] = [active * rowHeight, (active + 1) * rowHeight];
    if (top < position) ref.current!.scrollTop = Math.floor(top / speed);
    else if (bottom > position + visible) ref.current!.scrollTop = Math.ceil((bottom - visible) / speed);
  }, [active, visible > 0]);

  const onKeyDown = (event: KeyboardEvent) => {
    const page = Math.max(1, Math.floor(visible / rowHeight) - 1);
    const by = { ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page, Home: -total, End: total }[
      event.key
    ];
    if (!by || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    onMove(Math.max(0, Math.min(total - 1, active + by)));
  };

  const first = Math.max(0, Math.floor(position / rowHeight) - SPARE_ROWS);
  const end = Math.min(total, Math.ceil((position + visible) / rowHeight) + SPARE_ROWS);
  const rows = Array.from({ length: Math.max(0, end - first) }, (_, k) => ({
    index: first + k,
    style: { top: `${scrollTop - position + (first + k) * rowHeight}px`, height: `${rowHeight}px` },
  }));
  return {
    scroller: { ref, tabIndex: 0, onScroll: measure, onKeyDown },
    body: { height: `${height}px` },
    rows,
  };
}
