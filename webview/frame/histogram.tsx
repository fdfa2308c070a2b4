import { useMemo } from 'preact/hooks';
import { histogramOf, type Legend } from '../../extension/protocol/color-scale';
import { formatPercent } from '../format';
import { sampleMap } from '../layers/histogram';
import type { Look } from '../scene/surface';

/** Stands over a legend's bar, and shows how much of the surface has each of its colours. */
export function Histogram({ bar, look }: { bar: NonNullable<Legend['bar']>; look: Look | undefined }) {
  const [model, layer] = [look?.model, look?.paint?.layer];
  const values = useMemo(() => model && layer && sampleMap(model.display, layer), [model, layer]);
  const shares = useMemo(() => values && histogramOf(values, bar.scale), [values, bar.scale]);
  const tallest = Math.max(0, ...(shares ?? []));
  if (!shares || tallest === 0) return null;

  const { min, max } = bar.scale;
  const whole = model!.isPointCloud ? 'points' : 'surface';
  const [from, to] = [0, 1].map(
    (end) => (bin: number) => bar.text(min + ((max - min) * (bin + end)) / shares.length),
  );
  const describe = (bin: number) =>
    `${from(bin)} to ${to(bin)}: ${formatPercent(shares[bin], 2)} of the ${whole}`;
  return (
    <div
      class="histogram"
      role="img"
      aria-label={`Histogram. The commonest is ${describe(shares.indexOf(tallest))}`}
    >
      {shares.map((share, bin) => (
        <span key={bin} data-tip={describe(bin)}>
          {/* By its root, so that a rare extreme still shows. */}
          {share > 0 && <span style={{ height: `max(1px, ${100 * Math.sqrt(share / tallest)}%)` }} />}
        </span>
      ))}
    </div>
  );
}
