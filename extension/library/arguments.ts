// What callers hand to the library, checked, since plain JavaScript has no types to hold them to.
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { types } from 'node:util';
import type { RunOptions } from '../protocol/engine';
import { EngineError } from '../protocol/errors';
import type { AttributeData } from '../protocol/mesh-data';

export function misuse(message: string): never {
  throw new EngineError('usage', message);
}

/** A whole path, since the engine's process does not follow this one's working folder. */
export function pathFrom(given: unknown, expected = 'a path, or a file: URL'): string {
  if (given instanceof URL && given.protocol === 'file:') return fileURLToPath(given);
  return typeof given === 'string' && given ? path.resolve(given) : misuse(`needs ${expected}`);
}

/** Parts an operation's own options from those that every call takes. */
export function optionsFrom(given: unknown = {}): [Record<string, unknown>, RunOptions] {
  if (typeof given !== 'object' || given === null || Array.isArray(given))
    misuse('its options must be an object');
  const { signal, onProgress, ...own } = given as RunOptions;
  if (signal !== undefined && typeof signal?.addEventListener !== 'function')
    misuse('signal must be an AbortSignal');
  if (onProgress !== undefined && typeof onProgress !== 'function') misuse('onProgress must be a function');
  return [
    Object.fromEntries(Object.entries(own).filter(([, value]) => value !== undefined)),
    { signal, onProgress },
  ];
}

function numbersFrom(name: string, given: unknown): ArrayLike<number> {
  if (!Array.isArray(given) && !types.isTypedArray(given))
    misuse(`${name} must be an array or a typed array`);
  const values = given as ArrayLike<number>;
  if (values.length > 0 && typeof values[0] !== 'number') misuse(`${name} must be a flat array of numbers`);
  return values;
}

function triples(name: string, given: unknown, holds: (value: number) => boolean, expected: string) {
  const values = numbersFrom(name, given);
  if (values.length % 3 !== 0) misuse(`${name} has ${values.length} numbers, which is not a multiple of 3`);
  for (let index = 0; index < values.length; index++) {
    if (holds(values[index])) continue;
    const row = Math.floor(index / 3);
    throw new EngineError(
      'input',
      `row ${row} of ${name} has ${String(values[index])}, which is not ${expected}`,
    );
  }
  return values;
}

/** A copy, so that the caller may go on changing theirs. */
export function coordinatesFrom(name: string, given: unknown): Float32Array | Float64Array {
  const values = triples(name, given, Number.isFinite, 'a finite number');
  return types.isFloat32Array(values) ? new Float32Array(values) : new Float64Array(values);
}

/** How many values a vertex may have, where the name has a meaning. */
const WIDTHS = new Map([
  ['normal', [3]],
  ['uv', [2]],
  ['color', [3, 4]],
]);

function attributeFrom(name: string, given: unknown, vertices: number): AttributeData {
  const values = new Float32Array(numbersFrom(`attributes.${name}`, given));
  const width = values.length / vertices;
  const widths = WIDTHS.get(name);
  if (!(widths?.includes(width) ?? (Number.isInteger(width) && width >= 1 && width <= 16))) {
    const each = widths?.join(' or ') ?? '1 to 16';
    misuse(
      `attributes.${name} has ${values.length} numbers, and needs ${each} for each of ${vertices} vertices`,
    );
  }
  if (name !== 'color') return { name, domain: 'vertex', width, values };
  if (!values.every((value) => value >= 0 && value <= 1)) misuse('attributes.color must be from 0 to 1');
  const withAlpha = new Float32Array(4 * vertices).map((_, k) =>
    k % 4 < width ? values[(k >> 2) * width + (k % 4)] : 1,
  );
  return { name, domain: 'vertex', width: 4, values: withAlpha };
}

export function arraysFrom({
  positions: points,
  triangles = [],
  attributes = {},
  warnings: _,
  ...rest
}: Record<string, unknown>) {
  // Faces under another name would silently make a point cloud.
  const [unknown] = Object.keys(rest);
  if (unknown)
    misuse(`there is no array ${JSON.stringify(unknown)}. Choose from positions, triangles, attributes`);
  const positions = coordinatesFrom('positions', points);
  const vertices = positions.length / 3;
  if (vertices === 0) throw new EngineError('input', 'positions is empty');
  const isVertex = (index: number) => Number.isInteger(index) && index >= 0 && index < vertices;
  const corners = triples('triangles', triangles, isVertex, `a vertex from 0 to ${vertices - 1}`);
  return {
    positions,
    corners: new Uint32Array(corners),
    attributes: Object.entries(attributes ?? {}).map(([name, values]) =>
      attributeFrom(name, values, vertices),
    ),
  };
}
