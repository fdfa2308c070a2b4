// Every piece gets the same edge length as it is drawn, so a count of triangles is shared out by area.
import { type Remeshed, withFigures } from '../remesh';
import { baked } from './bake';
import { eachPiece } from './each-piece';
import type { Piecewise } from './piecewise';

/** A count that is off by more than this share is tried again, with the edge corrected. */
const NEAR_ENOUGH = 0.03;
const MOST_TRIES = 3;

/** A document that cannot take a texture which must be baked is left behind. */
export const remeshPieces: Piecewise<'remesh'> = async ({ request, params, pieces, assemble }) => {
  const { warnings } = request.info;
  const earlier = warnings.length;
  let { edge } = await request.run<{ edge: number }>('remeshEdge', params);
  for (let tries = 1; ; tries++) {
    const outcomes = await eachPiece(request, pieces, async (piece) => {
      const own = { ...params, mesh: piece.mesh.id, edge: edge / piece.scale, triangles: undefined };
      const made = await request.run<Remeshed>('remesh', own);
      return made.needsBaking && piece.looks
        ? { ...made, mesh: await baked(request, piece, made.mesh) }
        : made;
    });
    if (pieces.some(({ looks }, at) => outcomes[at]?.needsBaking && !looks)) {
      warnings.length = earlier;
      return undefined;
    }
    const mesh = await assemble(outcomes);
    const excess = mesh.triangles / (params.triangles ?? mesh.triangles);
    if (Math.abs(excess - 1) <= NEAR_ENOUGH || tries === MOST_TRIES)
      return withFigures(request, params, mesh, edge);
    warnings.length = earlier;
    edge *= Math.sqrt(excess);
  }
};
