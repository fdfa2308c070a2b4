// Cuts a slicer's negative parts out of the parts that they belong with, as slicing would.
import { EngineError } from '../../../protocol/errors';
import type { Bounds, MeshId } from '../../../protocol/mesh';
import { type MaterialData, NO_MATERIAL } from '../../../protocol/mesh-data';
import { OPERATIONS, type Result } from '../../../protocol/operations';
import type { HostCall } from '../../host-call';
import { plainMaterial } from '../materials';
import { quoted } from '../refuse';
import { flatten, type Geometry, IDENTITY, type Placement } from '../scene';
import { geometryOf } from './geometry';
import { boundsOf } from './helper-shapes';

export interface ItemPart extends Placement {
  name: string;
  item: number;
  /** The names of the triangle sets that divide it, and each face's among them. */
  sets?: { names: string[]; ofFace: Uint32Array };
}

/** As a share of the part's diagonal, like Make solid's own default. Only a part that is open gets it. */
const THICKNESS = 0.005;

const meet = (a: Bounds, b: Bounds) => a.min.every((low, k) => low < b.max[k] && b.min[k] < a.max[k]);

async function load(call: HostCall, scene: Geometry, materials: MaterialData[]): Promise<MeshId> {
  return (await call.run<Result<'fromData'>>('fromData', { data: { ...scene, materials } })).mesh.id;
}

/** Nothing where all of the part goes. The walls of a cut get the part's first material. */
async function difference(
  call: HostCall,
  part: Placement,
  cutters: Placement[],
): Promise<Geometry | undefined> {
  const own = [...new Set(part.geometry.faceMaterials)];
  const numbers = new Map(own.map((material, number) => [material, number]));
  const whole = flatten([part]);
  whole.faceMaterials = whole.faceMaterials.map((material) => numbers.get(material)!);
  const cutter = flatten(cutters);
  const { min, max } = boundsOf(part);
  const params = {
    ...OPERATIONS.boolean.options.parse({ kind: 'difference' }),
    mesh: await load(
      call,
      whole,
      own.map(String).map((name) => plainMaterial(name)),
    ),
    other: await load(call, { ...cutter, attributes: [] }, []),
    thickness: THICKNESS * Math.hypot(...min.map((low, k) => max[k] - low)),
    scales: {},
  };
  try {
    const { mesh } = await call.run<Result<'boolean'>>('boolean', params);
    const left = await geometryOf(call, mesh.id);
    return { ...left, faceMaterials: left.faceMaterials.map((at) => own[at === NO_MATERIAL ? 0 : at]) };
  } catch (error) {
    if (error instanceof EngineError && error.message.includes('nothing would be left')) return undefined;
    throw error;
  }
}

export async function subtractNegatives(
  call: HostCall,
  parts: ItemPart[],
  negatives: ItemPart[],
): Promise<ItemPart[]> {
  const boxes = new Map(negatives.map((negative) => [negative, boundsOf(negative)]));
  const left: ItemPart[] = [];
  for (const part of parts) {
    const box = boundsOf(part);
    const cutters = negatives.filter((other) => other.item === part.item && meet(box, boxes.get(other)!));
    try {
      const geometry = cutters.length > 0 ? await difference(call, part, cutters) : part.geometry;
      if (geometry)
        left.push(cutters.length > 0 ? { ...part, geometry, transform: IDENTITY, sets: undefined } : part);
    } catch (error) {
      if (!(error instanceof EngineError) || error.kind !== 'input') throw error;
      throw new EngineError(
        'input',
        `the negative parts cannot be cut from ${quoted(part.name)}: it ${error.message}`,
      );
    }
  }
  if (left.length === 0)
    throw new EngineError('input', 'lies within its negative parts, so nothing would be left');
  return left;
}
