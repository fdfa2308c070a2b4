// Arrays as scene files hold them, checked and brought into the form of a mesh.
import type { AttributeData } from '../../../protocol/mesh-data';
import { quoted, refuse } from '../refuse';

export const WIDTHS = { normal: 3, uv: 2, color: 4 };
export type Channel = keyof typeof WIDTHS;

export const lineAt = (text: string, at: number): string => {
  let line = 1;
  for (let end = text.indexOf('\n'); end >= 0 && end < at; end = text.indexOf('\n', end + 1)) line++;
  return `line ${line}`;
};

/** As C libraries print what is not finite. */
const NOT_FINITE = /^[+-]?(nan|inf|1[.,]#)/i;

/** `words` finds each number, which may then have a decimal comma. */
export function numbersIn(text: string, words: RegExp, place?: () => string): Float64Array {
  let numbers = new Float64Array(16);
  let count = 0;
  for (const [word] of text.matchAll(words)) {
    if (count === numbers.length) {
      const full = numbers;
      (numbers = new Float64Array(2 * count)).set(full);
    }
    let value = Number(word);
    if (Number.isNaN(value)) value = Number(word.replace(',', '.'));
    if (Number.isNaN(value) && !NOT_FINITE.test(word))
      refuse(`${place ? `${place()}: ` : ''}${quoted(word)} is not a number`);
    numbers[count++] = value;
  }
  return numbers.slice(0, count);
}

export function checkedPositions(values: ArrayLike<number>): Float32Array | Float64Array {
  if (values.length % 3 !== 0) refuse(`has ${values.length} coordinates, which is not three for each vertex`);
  const positions = values instanceof Float32Array ? values : Float64Array.from(values);
  const bad = positions.findIndex((value) => !Number.isFinite(value));
  return bad < 0 ? positions : refuse(`vertex ${Math.floor(bad / 3)} is not finite`);
}

export function checkedCorners(indices: ArrayLike<number>, vertices: number): Uint32Array {
  const corners = new Uint32Array(indices.length);
  for (let at = 0; at < indices.length; at++) {
    corners[at] = indices[at];
    if (corners[at] !== indices[at] || corners[at] >= vertices)
      refuse(`a face refers to vertex ${indices[at]}, but there are only ${vertices}`);
  }
  return corners;
}

/** The face of each corner. */
export function facesAtCorners(faceStarts: Uint32Array): Uint32Array {
  const faces = new Uint32Array(faceStarts.at(-1)!);
  for (let face = 1; face < faceStarts.length; face++)
    faces.fill(face - 1, faceStarts[face - 1], faceStarts[face]);
  return faces;
}

/** `values` has rows of `stride` numbers. A negative row stands for no value, and a colour without alpha is opaque. */
export function gathered(
  name: Channel,
  count: number,
  rowOf: (corner: number) => number,
  values: ArrayLike<number>,
  stride: number,
): AttributeData {
  const width = WIDTHS[name];
  const result = new Float32Array(count * width).fill(name === 'color' ? 1 : 0);
  for (let corner = 0; corner < count; corner++) {
    const row = rowOf(corner);
    if (row < 0) continue;
    if (!((row + 1) * stride <= values.length))
      refuse(
        `corner ${corner} refers to a ${name} beyond the ${Math.floor(values.length / stride)} that it has`,
      );
    for (let k = 0; k < width && k < stride; k++) result[corner * width + k] = values[row * stride + k];
  }
  return { name, domain: 'corner', width, values: result };
}
