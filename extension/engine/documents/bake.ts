import type { MeshInfo } from '../../protocol/mesh';
import { bakeTextures, warnOfStretching } from '../bake';
import type { HostCall } from '../host-call';
import type { HeldPiece } from './store';

/** What a step made of a piece, with the piece's textures baked onto it. A piece is held without them. */
export async function baked(call: HostCall, piece: HeldPiece, made: MeshInfo): Promise<MeshInfo> {
  const looks = await piece.looks!();
  if (typeof looks === 'string') {
    warnOfStretching(call, looks);
    return made;
  }
  if (looks.textures.length === 0) return made;
  const { mesh } = await call.run<{ mesh: MeshInfo }>('withMaterials', { mesh: made.id, ...looks });
  const result = await bakeTextures(call, piece.mesh.id, mesh);
  return result === mesh ? made : result;
}
