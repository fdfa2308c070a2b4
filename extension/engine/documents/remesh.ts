// Every piece gets the same edge length as it is drawn, so a count of triangles is shared out by area.
import { withFigures } from '../remesh';
import type { Piecewise } from './piecewise';

/** A count that is off by more than this share is tried again, with the edge corrected. */
const NEAR_ENOUGH = 0.03;
const MOST_TRIES = 3;

export const remeshPieces: Piecewise<'remesh'> = async (work) => {
  const { request, params } = work;
  const { warnings } = request.info;
  const earlier = warnings.length;
  let { edge } = await request.run<{ edge: number }>('remeshEdge', params);
  for (let tries = 1; ; tries++) {
    const mesh = await work.assemble(
      await work.runEach(({ scale }) => ({ edge: edge / scale, triangles: undefined, measure: false })),
    );
    const excess = mesh.triangles / (params.triangles ?? mesh.triangles);
    if (Math.abs(excess - 1) <= NEAR_ENOUGH || tries === MOST_TRIES)
      return withFigures(request, params, mesh, edge);
    warnings.length = earlier;
    edge *= Math.sqrt(excess);
  }
};
