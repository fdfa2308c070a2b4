import type { MeshInfo } from '../../protocol/mesh';
import type { Result } from '../../protocol/operations';
import { isSimilarity, stretchOf } from '../files/scene';
import type { SimplifyOptions } from '../simplify';
import { simplifyTogether } from '../simplify-together';
import { baked } from './bake';
import type { Piecework } from './piecewise';
import type { HeldPiece } from './store';

type Work = Piecework<'simplify'>;

/** Rounding for the file may carry a vertex past a largest error. Each try allows for twice the last excess. */
const MOST_TRIES = 3;

async function together(work: Work, pieces: HeldPiece[], options: SimplifyOptions) {
  const members = pieces.map(({ mesh, placements, scale }) => ({
    mesh,
    scales: placements.length > 0 ? placements.map(stretchOf) : [scale],
  }));
  const { meshes, needsBaking, ...result } = await simplifyTogether(work.request, members, options);
  if (pieces.some(({ looks }, at) => needsBaking[at] && !looks)) return undefined;
  const outcomes = new Map<HeldPiece, { mesh: MeshInfo }>();
  for (const [at, piece] of pieces.entries())
    outcomes.set(piece, {
      mesh: needsBaking[at] ? await baked(work.request, piece, meshes[at]) : meshes[at],
    });
  return { ...result, outcomes };
}

async function simplifyOnce(work: Work, options: SimplifyOptions): Promise<Result<'simplify'> | undefined> {
  const { pieces, before, request } = work;
  const [shown, hidden] = [true, false].map((is) =>
    pieces.filter(({ placements }) => placements.length > 0 === is),
  );
  const simplified = await together(work, shown, options);
  if (!simplified) return undefined;
  const { outcomes, reachedTarget, error, borderError } = simplified;
  if (hidden.length > 0) {
    // They have no part in the figures, and lose the same share as the rest.
    const ratio = options.triangles ? Math.min(options.triangles / before.triangles, 1) : options.ratio;
    const earlier = request.info.warnings.length;
    const others = await together(work, hidden, { ...options, triangles: undefined, ratio, measure: false });
    for (const [piece, outcome] of others?.outcomes ?? []) outcomes.set(piece, outcome);
    for (const text of request.info.warnings.splice(earlier))
      request.warn(`In meshes that are not shown: ${text}`);
  }
  const mesh = await work.assemble(pieces.map((piece) => outcomes.get(piece)));

  const [{ placements, rounds }] = shown;
  const isFlat = shown.length === 1 && placements.length === 1 && isSimilarity(placements[0]) && !rounds;
  if (!options.measure || isFlat || mesh.triangles === before.triangles)
    return { mesh, reachedTarget, largestAtBorder: borderError > 0 && borderError >= error.max, error };
  const { rms, max } = await work.measure<{ rms: number; max: number }>('errorFrom', mesh);
  return {
    mesh,
    reachedTarget,
    largestAtBorder: borderError > max,
    error: { ...error, rms, max: Math.max(max, borderError) },
  };
}

/**
 * The pieces that are shown share one budget, by their error in world space. A document that cannot take a texture
 * which must be baked is left behind.
 */
export async function simplifyPieces(work: Work): Promise<Result<'simplify'> | undefined> {
  const options = work.params as SimplifyOptions;
  const { warnings } = work.request.info;
  const [bound, earlier] = [options.maxError ?? Infinity, warnings.length];
  let { maxError } = options;
  for (let tries = 1; ; tries++) {
    const result = await simplifyOnce(work, { ...options, maxError });
    const excess = result ? result.error.max - bound : 0;
    if (!result) warnings.length = earlier;
    if (!(excess > 0) || !work.pieces.some(({ rounds }) => rounds)) return result;
    if (tries === MOST_TRIES) {
      work.request.warn(
        "The error is past its bound, since the file's coordinates are quantized more coarsely.",
      );
      return result;
    }
    maxError = Math.max(maxError! - 2 * excess, 0);
    warnings.length = earlier;
  }
}
