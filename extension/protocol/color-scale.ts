// A layer's meaning picks its colours and the words of its legend, in the panel and in rendered pictures.
import { formatLength, formatNumber } from './numbers';
import { LEAK_THRESHOLD, type PackedLayer, type Region, REGIONS } from './operations/display';
import { MISSING, mix, REGION_COLORS, REGION_HINTS, type Rgba, rgba } from './palette';

/** What the choice of colours needs to know of a layer. */
export type LayerSummary = Pick<PackedLayer, 'name' | 'meaning' | 'range' | 'typical'>;

/** Values beyond either end take that end's colour. */
export interface ColorScale {
  min: number;
  max: number;
  colorAt(value: number): Rgba;
}

export interface Swatch {
  color: Rgba;
  label: string;
  hint?: string;
  striped?: boolean;
}

export interface Legend {
  title?: string;
  /** Each end has its value, and a word for what that end means. */
  bar?: { scale: ColorScale; ends: [string, string]; words?: [string, string]; text(value: number): string };
  swatches?: Swatch[];
}

/** A layer's colours, and the legend that explains them. */
export interface Colors {
  scale: ColorScale;
  legend: Legend;
}

const VIRIDIS = ['#440154', '#46327e', '#365c8d', '#277f8e', '#1fa187', '#4ac16d', '#a0da39', '#fde725'];
/** Nothing to report looks like the plain mesh. */
const HEAT = ['#dfe3e8', '#f7dd72', '#f59e2e', '#dc4731', '#7d1352'];
/** As a share of a limit: clear of a half float's rounding, and of the last steps of the shader's ramp. */
export const THINNER = 0.997;
const DIVERGING = ['#1b4f9c', '#5c9fd6', '#eeeeee', '#f0a04b', '#a8380d'];

interface Style {
  colors: string[];
  words?: [string, string];
  range(layer: LayerSummary): [number, number];
  /** Lengths carry the mesh's unit. */
  unit?: 'length' | '°';
}

export function regionOf(winding: number): Region {
  const whole = Math.round(winding);
  if (Math.abs(winding - whole) > LEAK_THRESHOLD) return 'leak';
  return whole < 0 ? 'inverted' : whole === 0 ? 'outside' : whole === 1 ? 'inside' : 'overlap';
}

/** The largest size of any value. */
export const reachOf = ({ range }: LayerSummary) => Math.max(...range.map(Math.abs));

const shareOf = (value: number, min: number, max: number) =>
  Math.max(0, Math.min(1, (value - min) / (max - min)));

const aroundZero = (layer: LayerSummary): [number, number] => {
  const reach = Math.max(...layer.typical.map(Math.abs)) || reachOf(layer) || 1;
  return [-reach, reach];
};

const SCALAR: Style = { colors: VIRIDIS, range: ({ range }) => range };
const STYLES: Partial<Record<LayerSummary['meaning'], Style>> = {
  distance: { colors: HEAT, words: ['same', 'far'], unit: 'length', range: ({ range }) => [0, range[1]] },
  signedDistance: { colors: DIVERGING, words: ['inside', 'outside'], unit: 'length', range: aroundZero },
  thickness: {
    colors: HEAT.toReversed(),
    words: ['thin', 'thick'],
    unit: 'length',
    range: ({ range }) => [0, range[1]],
  },
  overhang: { colors: HEAT, words: ['upright', 'overhanging'], unit: '°', range: () => [0, 90] },
  curvature: { colors: DIVERGING, words: ['hollow', 'bulging'], range: aroundZero },
  quality: { colors: HEAT.toReversed(), words: ['sliver', 'equilateral'], range: () => [0, 1] },
  angle: { colors: HEAT, words: ['agree', 'disagree'], unit: '°', range: () => [0, 90] },
};

function gradient(hexes: string[], min: number, max: number): ColorScale {
  const colors = hexes.map((hex) => rgba(hex));
  return {
    min,
    max,
    colorAt(value) {
      const at = shareOf(value, min, max) * (colors.length - 1);
      const below = Math.min(Math.floor(at), colors.length - 2);
      return mix(colors[below], colors[below + 1], at - below);
    },
  };
}

/** Each whole number has its colour, which turns into the leak's on the way to the next. */
const WINDING: ColorScale = {
  min: -2,
  max: 3,
  colorAt(value) {
    const whole = Math.round(value);
    const along = shareOf(Math.abs(value - whole), LEAK_THRESHOLD - 0.15, LEAK_THRESHOLD + 0.15);
    const leak = along * along * (3 - 2 * along);
    const [own, yellow] = [REGION_COLORS[regionOf(whole)], REGION_COLORS.leak];
    return whole === 0 && leak > 0
      ? ([...mix(own, yellow, Math.min(1, leak * 6)).slice(0, 3), mix(own, yellow, leak)[3]] as Rgba)
      : mix(own, yellow, leak);
  },
};

/** For a plane. Each side has its own slope, so that a thin wall is as well resolved as the room around it. */
export function signedDistanceScale([least, most]: [number, number]): ColorScale {
  const [min, max] = [Math.min(least, 0), Math.max(most, 0)];
  const inside = gradient(['#0f3f8f', '#2b83e0', '#9fd0fa'], min || -1, 0);
  const outside = gradient(['#fbf0dc', '#f3c583', '#dd8f45'], 0, max || 1);
  // Wider than the range, so that a finer sampling still finds both sides' colours.
  const slack = (max - min || 1) / 100;
  return {
    min: min - slack,
    max: max + slack,
    colorAt: (value) => (value < 0 ? inside : outside).colorAt(value),
  };
}

/**
 * Colours all that is thinner than the limit, and nothing else. The step lies a little below the limit, so that
 * rounding does not speckle a wall that is exactly as thick.
 */
export function thinnerThanScale(limit: number): ColorScale {
  const thin = gradient(HEAT.slice(1).toReversed(), 0, limit);
  const plain = rgba(HEAT[0]);
  return { min: 0, max: limit, colorAt: (value) => (value < limit * THINNER ? thin.colorAt(value) : plain) };
}

/** Colours all that leans out by more than the limit. A step of the ramp is spared, for faces exactly at it. */
export function overhangScale(limit: number): ColorScale {
  const [steep, plain] = [gradient(HEAT.slice(2), limit, 90), rgba(HEAT[0])];
  return { min: 0, max: 90, colorAt: (value) => (value > limit + 0.15 ? steep.colorAt(value) : plain) };
}

export const regionSwatch = (region: (typeof REGIONS)[number]): Swatch => ({
  color: REGION_COLORS[region],
  label: region,
  hint: REGION_HINTS[region],
});

const NORMAL_SWATCHES: Swatch[] = ['x', 'y', 'z'].flatMap((axis, index) =>
  [1, 0].map((level) => ({
    color: [0, 1, 2].map((k) => (k === index ? level : 0.5)).concat(1) as Rgba,
    label: `${level ? '+' : '−'}${axis.toUpperCase()}`,
  })),
);

export interface PaintOptions {
  title?: string;
  unit?: string | null;
  /** Replaces the range that the meaning would pick. */
  range?: [number, number];
  /** Replace the meaning's words for the two ends. */
  words?: [string, string];
  /** Replaces its colours. */
  scale?: ColorScale;
}

export function colorsOf(
  layer: LayerSummary,
  { title = layer.name, unit = null, range, words, scale: given }: PaintOptions = {},
): Colors {
  if (layer.meaning === 'winding') {
    return { scale: WINDING, legend: { title, swatches: REGIONS.map(regionSwatch) } };
  }
  const style = STYLES[layer.meaning] ?? SCALAR;
  const [min, max] = range ?? style.range(layer);
  const scale = given ?? gradient(style.colors, min, max > min ? max : min + (Math.abs(min) || 1));
  if (layer.meaning === 'normal') return { scale, legend: { title, swatches: NORMAL_SWATCHES } };

  // Enough digits to tell the two ends apart, as with heights far above sea level.
  const digits = max > min ? 3 + Math.max(0, Math.floor(Math.log10(Math.abs(max) / (max - min) || 1))) : 3;
  const text = (value: number) =>
    style.unit === 'length'
      ? formatLength(value, unit, digits)
      : formatNumber(value, digits) + (style.unit ?? '');
  const clipped = (beyond: number) => beyond > (max - min) / 100;
  const ends: [string, string] = [
    (clipped(min - layer.range[0]) ? '≤ ' : '') + text(min),
    (clipped(layer.range[1] - max) ? '≥ ' : '') + text(max),
  ];
  return { scale, legend: { title, bar: { scale, ends, words: words ?? style.words, text } } };
}

/** From nothing to the thickest; or with a limit, only what is thinner. */
export function thicknessColors(range: [number, number], limit: number | null, unit: string | null): Colors {
  const layer: LayerSummary = { name: 'Wall thickness', meaning: 'thickness', range, typical: range };
  return colorsOf(
    layer,
    limit === null ? { unit } : { unit, range: [0, limit], scale: thinnerThanScale(limit) },
  );
}

/** A scale as shaders and native code take it: four channels for each of its equal steps. */
export interface Ramp {
  min: number;
  max: number;
  colors: Float32Array;
  missing: Rgba;
}

export const RAMP_STEPS = 1024;

export function rampOf({ min, max, colorAt }: ColorScale): Ramp {
  const colors = new Float32Array(4 * RAMP_STEPS);
  for (let step = 0; step < RAMP_STEPS; step++)
    colors.set(colorAt(min + ((max - min) * (step + 0.5)) / RAMP_STEPS), 4 * step);
  return { min, max, colors, missing: MISSING };
}

const BINS = 32;

/** The share of all the values that falls in each of a scale's equal steps. Those well outside are in none. */
export function histogramOf(values: number[] | Float32Array, { min, max }: ColorScale): number[] {
  // A value at either end may have been rounded past it.
  const slack = (max - min) / 500;
  const shares = Array<number>(BINS).fill(0);
  for (const value of values) {
    if (!(value >= min - slack && value <= max + slack)) continue;
    shares[Math.max(0, Math.min(BINS - 1, Math.floor(((value - min) / (max - min)) * BINS)))] +=
      1 / values.length;
  }
  return shares;
}
