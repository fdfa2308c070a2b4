// Asking the engine what is under the pointer, or at an index.
import type { Vec3 } from '../../../extension/protocol/mesh';
import type { ProbedFace, ProbedVertex } from '../../../extension/protocol/operations/probe';
import { EYE_DISTANCE } from '../../../extension/protocol/viewpoint';
import type { Model } from '../../model/model';
import { axisVector, diagonalOf, vector } from '../../model/vectors';
import { camera, projection } from '../../scene/camera';
import { type PanePoint, viewport } from '../../scene/viewport';
import { upAxis } from '../../state/appearance';
import { hiddenPartsOf } from '../../state/parts';
import type { Work } from '../../state/work';

export interface Spot {
  position: Vec3;
  face?: ProbedFace;
  vertex?: ProbedVertex;
}

export type Element = 'vertex' | 'face';

const POINT_REACH_PIXELS = 6;
/** How much to show around an element that was asked for by its index. */
const SURROUNDINGS = { faceSizes: 3, diagonals: 0.02 };

export const upVector = () => axisVector(upAxis.value).toArray();

const spotAt = (vertex: ProbedVertex): Spot => ({ position: vertex.position, vertex });

export async function pickSpot(work: Work, model: Model, point: PanePoint): Promise<Spot | null> {
  const query = { mesh: model.id, ...viewport.rayAt(point) };
  if (!model.isPointCloud) {
    const hiddenParts = hiddenPartsOf(model.info);
    return (await work.run('pick', { ...query, hiddenParts, up: upVector() })).hit;
  }
  const { lens, pose, pixelsPerUnit } = projection.peek();
  const reach = POINT_REACH_PIXELS / pixelsPerUnit;
  const cone = lens.orthographic ? { radius: reach * pose.radius } : { spread: reach / EYE_DISTANCE };
  const { vertex } = await work.run('pickPoint', { ...query, ...cone });
  return vertex && spotAt(vertex);
}

export async function findSpot(work: Work, model: Model, element: Element, index: number): Promise<Spot> {
  const query = { mesh: model.id, index };
  if (element === 'vertex') return spotAt((await work.run('probeVertex', query)).vertex);
  const { face } = await work.run('probeFace', { ...query, up: upVector() });
  return { position: face.position, face };
}

/** Looks at the spot along its normal, where it has one. */
export function flyToSpot(model: Model, { position, face, vertex }: Spot): void {
  const diagonal = diagonalOf(model.info.bounds);
  const size = Math.max(
    0,
    ...(face?.outline ?? []).map((corner) => vector(corner).distanceTo(vector(position))),
  );
  const reach = Math.min(size * SURROUNDINGS.faceSizes || diagonal * SURROUNDINGS.diagonals, diagonal / 4);
  const normal = vector((face ?? vertex)!.normal);
  camera.flyTo(
    { min: vector(position).subScalar(reach).toArray(), max: vector(position).addScalar(reach).toArray() },
    normal.length() > 0 ? normal : undefined,
  );
}
