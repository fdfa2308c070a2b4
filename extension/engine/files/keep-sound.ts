import { isCancellation, toFailure } from '../../protocol/errors';
import type { MeshId } from '../../protocol/mesh';
import { OPERATIONS, type Result } from '../../protocol/operations';
import type { HostCall } from '../host-call';

/** As a share of the longest side, like Make solid's own default. Only a wall that rounding flattens gets it. */
const THICKNESS = 0.005;

/**
 * Scaling, turning and rounding move each vertex a little, which can make the faces of a solid cross. This mends
 * that, in floats if the file will hold those. A mesh that is still sound comes back as it is, with no note.
 */
export async function keptSound(
  call: HostCall,
  mesh: MeshId,
  { inFloats, longestSide }: { inFloats: boolean; longestSide: number },
): Promise<{ mesh: MeshId; note?: string }> {
  const options = OPERATIONS.solidify.options.parse({ precision: inFloats ? 'single' : 'auto' });
  const params = { ...options, mesh, thickness: THICKNESS * longestSide, assumeUnit: null };
  try {
    const solid = await call.run<Result<'solidify'>>('solidify', params);
    if (!solid.changed) return { mesh };
    return { mesh: solid.mesh.id, note: 'Rounding would have spoilt the solid, so it was mended once more.' };
  } catch (error) {
    if (isCancellation(error)) throw error;
    return {
      mesh,
      note: `The solid could not be kept sound: it ${toFailure(error).message.replace(/\.$/, '')}.`,
    };
  }
}
