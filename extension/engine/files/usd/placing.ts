// Where a USD prim stands, and where a point instancer puts its prototypes.
import { Matrix4 } from 'three/src/math/Matrix4.js';
import { quoted, refuse } from '../refuse';
import { IDENTITY, type Transform } from '../scene';
import {
  eulerRotation,
  fromMatrix,
  product,
  quaternionRotation,
  scaling,
  translation,
} from '../scenes/transforms';
import { asTexts, type Numbers } from './layer';
import type { Prim } from './prim';

function inverse(t: Transform): Transform {
  const columns = [0, 1, 2, 3].flatMap((axis) => [...t.slice(3 * axis, 3 * axis + 3), Number(axis === 3)]);
  return fromMatrix(new Matrix4().fromArray(columns).invert().elements, 'rows');
}

function operation(kind: string, values: Numbers): Transform {
  const [, verb, axes] = /^([a-z]*)([XYZ]*)$/.exec(kind) ?? [];
  const vector = (otherwise: number) =>
    axes.length === 1 ? [...'XYZ'].map((axis) => (axis === axes ? values[0] : otherwise)) : values;
  if (verb === 'translate') return translation(vector(0));
  if (verb === 'scale') return scaling(vector(1));
  if (verb === 'rotate') return eulerRotation(vector(0), axes);
  if (verb === 'orient') return quaternionRotation(values);
  return verb === 'transform'
    ? fromMatrix(values, 'rows')
    : refuse(`${quoted(kind)} is no kind of transform`);
}

export function transformOf(prim: Prim, parent: Transform): Transform {
  return asTexts(prim.value('xformOpOrder')).reduce((so, entry) => {
    if (entry === '!resetXformStack!') return IDENTITY;
    const name = entry.replace('!invert!', '');
    const values = prim.numbers(name);
    if (!values) return so;
    const own = operation(name.split(':')[1] ?? '', values);
    return product(so, name === entry ? own : inverse(own));
  }, parent);
}

export function* instancesOf(instancer: Prim): Generator<{ prototype: string; transform: Transform }> {
  const prototypes = instancer.targets('prototypes');
  const [indices = [], ids, hidden = []] = ['protoIndices', 'ids', 'invisibleIds'].map((name) =>
    instancer.numbers(name),
  );
  const invisible = new Set(hidden);
  const factor = (name: string, width: number, make: (values: Numbers) => Transform) => {
    const values = instancer.numbers(name);
    if (!values?.length) return () => IDENTITY;
    if (values.length !== width * indices.length)
      refuse(
        `${quoted(instancer.path)} has ${values.length / width} ${name} for ${indices.length} instances`,
      );
    return (row: number) => make(values.subarray(width * row, width * (row + 1)));
  };
  const factors = [
    factor('positions', 3, translation),
    factor(
      instancer.numbers('orientationsf')?.length ? 'orientationsf' : 'orientations',
      4,
      quaternionRotation,
    ),
    factor('scales', 3, scaling),
  ];
  for (const [row, index] of indices.entries()) {
    if (invisible.has(ids?.[row] ?? row)) continue;
    const prototype = prototypes[index] ?? refuse(`${quoted(instancer.path)} has no prototype ${index}`);
    yield { prototype, transform: product(...factors.map((of) => of(row))) };
  }
}
