// Every attribute of a primitive goes through a step as an attribute of the mesh, under the name by which native
// code knows what it means.
import type { GLTF } from '@gltf-transform/core';
import { toLinear } from '../srgb';
import { floatsOf, isInteger, pick, type Values, WIDTHS } from './components';
import { flipV, makeUnit } from './conventions';
import { colorsOf } from './primitives';

/** An attribute of the mesh is at most 16 wide. */
const MOST_SKIN_SETS = 4;

/** Where one of a primitive's accessors is in the mesh. */
export interface Channel {
  semantic: string;
  /** Of a morph target's attribute. */
  target?: number;
  accessor: number;
  name: string;
  /** Its first column, and its width in the mesh. Sets of joints, and of weights, stand side by side. */
  first: number;
  width: number;
  /** Its values are labels, which must not be blended. */
  whole: boolean;
}

const NAMES = new Map(
  Object.entries({ NORMAL: 'normal', TANGENT: 'tangent', TEXCOORD_0: 'uv', COLOR_0: 'color' }),
);
const USUAL_WIDTHS = new Map(
  Object.entries({ NORMAL: [3], TANGENT: [4], TEXCOORD: [2], COLOR: [3, 4], JOINTS: [4], WEIGHTS: [4] }),
);

/** All but the positions. */
export function channelsOf(json: GLTF.IGLTF, { attributes, targets = [] }: GLTF.IMeshPrimitive): Channel[] {
  const plain = (semantic: string, accessor: number, name: string): Channel => {
    const { type, componentType, normalized } = json.accessors![accessor];
    const whole =
      /^(_FEATURE_ID|_BATCHID|JOINTS|WEIGHTS)/.test(name) || (isInteger(componentType) && !normalized);
    return { semantic, accessor, name, first: 0, width: WIDTHS.get(type)!, whole };
  };
  const own = Object.entries(attributes).flatMap(([semantic, accessor]): Channel | [] => {
    if (semantic === 'POSITION') return [];
    const channel = plain(semantic, accessor, semantic);
    const [kind, set] = semantic.split('_');
    if (!USUAL_WIDTHS.get(kind)?.includes(channel.width)) return channel;
    if (kind === 'JOINTS' || kind === 'WEIGHTS') {
      if (`JOINTS_${MOST_SKIN_SETS}` in attributes || !(Number(set) < MOST_SKIN_SETS)) return channel;
      return { ...channel, name: kind.toLowerCase(), first: 4 * Number(set), whole: false };
    }
    const name = NAMES.get(semantic) ?? (kind === 'TEXCOORD' ? `uv${set}` : semantic);
    return { ...channel, name, width: kind === 'COLOR' && set === '0' ? 4 : channel.width, whole: false };
  });
  const morphs = targets.flatMap((set, target) =>
    Object.entries(set).map(([semantic, accessor]) => {
      const name = `morph${target}${semantic === 'POSITION' ? '' : `.${semantic.toLowerCase()}`}`;
      return { ...plain(semantic, accessor, name), target, whole: false };
    }),
  );
  return [...own, ...morphs];
}

export function toMesh({ name }: Channel, values: Values): Float32Array {
  return name === 'color' ? colorsOf(values) : name === 'uv' ? floatsOf(values).map(flipV) : floatsOf(values);
}

/** `values` are the channel's columns. The result has the accessor's `width`, and is what glTF allows. */
export function fromMesh({ name }: Channel, values: Float32Array, width: number): Float32Array {
  if (name === 'uv') return values.map(flipV);
  if (name === 'normal' || name === 'tangent') return makeUnit(values, width);
  if (name !== 'color') return values;
  const rows = new Uint32Array(values.length / 4).map((_, row) => row);
  return pick(new Float32Array(rows.length * width), values.map(toLinear), rows, { width, stride: 4 });
}
