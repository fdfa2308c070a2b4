import type { ColorScale, Legend } from '../../extension/protocol/color-scale';
import { toCss } from '../../extension/protocol/palette';
import { ColorChip } from '../controls/layout';
import type { Look } from '../scene/surface';
import { Histogram } from './histogram';

const GRADIENT_STOPS = 24;

function cssGradient({ min, max, colorAt }: ColorScale): string {
  const stops = Array.from({ length: GRADIENT_STOPS + 1 }, (_, k) =>
    colorAt(min + ((max - min) * k) / GRADIENT_STOPS),
  );
  return `linear-gradient(to right, ${stops.map(toCss).join(', ')})`;
}

const Ends = ({ texts, class: name }: { texts: [string, string]; class: string }) => (
  <div class={name}>
    <span>{texts[0]}</span> <span>{texts[1]}</span>
  </div>
);

/** A bar that is the scale of one of `looks` gets that map's histogram. */
export function Legends({ legends, looks }: { legends: Legend[]; looks: Look[] }) {
  if (legends.length === 0) return null;
  return (
    <div class="legend floating" role="group" aria-label="Legend">
      {legends.map(({ title, bar, swatches }, index) => (
        <div key={index}>
          {title && <p class="legend-title">{title}</p>}
          {bar && (
            <>
              <Histogram bar={bar} look={looks.find(({ paint }) => paint?.scale === bar.scale)} />
              <div class="legend-bar" style={{ background: cssGradient(bar.scale) }} />
              <Ends class="legend-ends" texts={bar.ends} />
              {bar.words && <Ends class="legend-ends words" texts={bar.words} />}
            </>
          )}
          {swatches && (
            <ul class="swatches">
              {swatches.map(({ color, label, hint, striped }) => (
                <li key={label} data-tip={hint}>
                  <ColorChip color={color} striped={striped} />
                  {label}
                </li>
              ))}
            </ul>
          )}
        </div>
      ))}
    </div>
  );
}
