// New values, as finely as the source stores them.
import type { GLTF } from '@gltf-transform/core';
import {
  ARRAY_TYPES,
  boundsOf,
  COMPONENTS,
  isInteger,
  type Numbers,
  rangeOf,
  type Values,
} from './components';
import type { Loose, Packing } from './container';
import type { Draco } from './draco';

export type Stored = Pick<GLTF.IAccessor, 'normalized'> & { componentType: number };

/**
 * Simplifying puts some vertices a little outside the old bounds, which integers may fill exactly. Up to this share
 * of their range, those vertices are pulled back, which takes them no further from the old surface.
 */
const OVERSHOOT = 0.01;

/** Draco takes no more. */
const MOST_BITS = 30;

/** Integers that do not fit their type get a wider one, unless they `mayClamp` and nearly fit. */
export function quantized(
  values: Float32Array | Float64Array,
  width: number,
  { componentType, normalized = false }: Stored,
  mayClamp: boolean,
): Values {
  const as = (type: number, numbers: ArrayLike<number>, isNormalized = false): Values => {
    const array = new (ARRAY_TYPES.get(type)!)(numbers.length);
    array.set(numbers);
    return { array, width, normalized: isNormalized };
  };
  if (!isInteger(componentType)) return as(componentType, values);
  const [least, largest] = rangeOf(componentType);
  const whole = values.map((value) => Math.round(normalized ? value * largest : value));
  const within = (low: number, high: number) => whole.every((value) => value >= low && value <= high);
  const slack = mayClamp ? OVERSHOOT * (largest - least) : 0;
  if (within(least - slack, largest + slack))
    return as(
      componentType,
      whole.map((value) => Math.min(Math.max(value, least), largest)),
      normalized,
    );
  return !normalized && within(...rangeOf(COMPONENTS.short))
    ? as(COMPONENTS.short, whole)
    : as(COMPONENTS.float, values);
}

/** On the finest of the grids, grown to hold every vertex, and with Draco's own arithmetic in floats. */
function onDracoGrid(positions: Float32Array, given: Draco[]): { array: Numbers; draco: Draco } {
  const stepOf = ({ bits, grid }: Draco) => (bits && grid ? grid.range / (2 ** bits - 1) : 0);
  const finest = given.reduce((a, b) => (stepOf(b) < stepOf(a) ? b : a));
  const wanted = stepOf(finest);
  if (wanted === 0) return { array: positions, draco: {} };
  const { min, max } = boundsOf({ array: positions, width: 3 });
  const origin = finest.grid!.origin.map((at, axis) =>
    Math.fround(at + wanted * Math.round((min[axis] - at) / wanted)),
  );
  const steps = Math.max(...max.map((high, axis) => Math.round((high - origin[axis]) / wanted)), 1);
  const bits = Math.ceil(Math.log2(steps + 1));
  if (bits > MOST_BITS) return { array: positions, draco: {} };
  const range = Math.fround(wanted * (2 ** bits - 1));
  const step = Math.fround(range / (2 ** bits - 1));
  const array = positions.map((value, at) => {
    const whole = Math.min(Math.max(Math.round((value - origin[at % 3]) / step), 0), 2 ** bits - 1);
    return Math.fround(whole * step) + origin[at % 3];
  });
  return { array, draco: { bits, grid: { origin, range } } };
}

/**
 * The positions that the file will hold. All of a group's are rounded alike, so that its primitives still meet, and
 * here rather than by the compression, so that a step's figures count the rounding.
 */
export function storedPositions(
  positions: Float32Array | Float64Array,
  sources: (Stored & Packing)[],
  mayClamp: boolean,
): Loose {
  const [first] = sources;
  const alike = sources.every(
    (each) => each.componentType === first.componentType && !each.normalized === !first.normalized,
  );
  const values = quantized(positions, 3, alike ? first : { componentType: COMPONENTS.float }, mayClamp);
  const { array } = values;
  const meshopt = first.meshopt && { extension: first.meshopt.extension };
  if (!(array instanceof Float32Array)) return { ...values, meshopt, draco: {} };
  if (sources.every(({ draco }) => draco))
    return {
      ...values,
      ...onDracoGrid(
        array,
        sources.map(({ draco }) => draco!),
      ),
    };

  const exponent = sources.reduce(
    (least, each) => Math.min(least, each.meshopt?.exponent ?? -Infinity),
    Infinity,
  );
  if (exponent === -Infinity) return { ...values, meshopt, draco: {} };
  const snapped = array.map((value) => Math.round(value / 2 ** exponent) * 2 ** exponent);
  return { ...values, array: snapped, meshopt: { ...first.meshopt!, exponent } };
}

/** Makes each vertex's weights sum to `total`: 1, or the largest integer of their type, to which they are rounded. */
export function balanceWeights(sets: Float32Array[], total: number): void {
  for (let first = 0; first < sets[0].length; first += 4) {
    let [sum, heaviest, at] = [0, sets[0], first];
    for (const set of sets) {
      for (let k = first; k < first + 4; k++) {
        sum += set[k] = Math.max(set[k], 0);
        if (set[k] > heaviest[at]) [heaviest, at] = [set, k];
      }
    }
    let left = 1;
    for (const set of sets) {
      for (let k = first; k < first + 4; k++) {
        const share = set[k] / (sum || 1);
        set[k] = total > 1 ? Math.round(share * total) / total : share;
        left -= set[k];
      }
    }
    heaviest[at] += left;
  }
}
