import type { MeshId, MeshInfo } from '../../protocol/mesh';
import type { Result } from '../../protocol/operations';
import { stretchOf } from '../files/scene';
import type { Request } from '../request';
import type { Piece, SourceDocument } from './document';

/** A piece that the addon holds. */
export interface HeldPiece extends Pick<Piece, 'name' | 'placements' | 'rounds' | 'looks' | 'openByIndex'> {
  mesh: MeshInfo;
  /** The most that a length in it grows where it is placed. */
  scale: number;
}

/** Each mesh's document. Its pieces last as long as it does, so that a slider finds their caches again. */
export class Documents {
  private readonly documents = new Map<MeshId, SourceDocument>();
  private readonly pieces = new Map<MeshId, HeldPiece[]>();

  constructor(private readonly meshes: Map<MeshId, MeshInfo>) {}

  get(mesh: MeshId): SourceDocument | undefined {
    return this.documents.get(mesh);
  }

  set(mesh: MeshId, document: SourceDocument): void {
    this.documents.set(mesh, document);
  }

  async piecesOf(request: Request, id: MeshId): Promise<HeldPiece[]> {
    const known = this.pieces.get(id);
    if (known) return known;
    const { up } = this.meshes.get(id)!;
    const pieces: HeldPiece[] = [];
    for (const piece of await this.documents.get(id)!.pieces(request)) {
      const { name, placements, frame, rounds, looks, openByIndex } = piece;
      const { mesh } = await request.run<Result<'fromData'>>('fromData', { data: await piece.data() });
      const scale = (frame ? [frame] : placements).reduce((most, at) => Math.max(most, stretchOf(at)), 0);
      pieces.push({ name, placements, rounds, looks, openByIndex, mesh: { ...mesh, up }, scale: scale || 1 });
    }
    // Only now, so that a request that is cancelled releases them.
    for (const { mesh } of pieces) {
      request.made.delete(mesh.id);
      this.meshes.set(mesh.id, mesh);
    }
    this.pieces.set(id, pieces);
    return pieces;
  }

  /** Returns the mesh's pieces, for the caller to release. They can be made again. */
  forgetPieces(mesh: MeshId): MeshId[] {
    const pieces = this.pieces.get(mesh) ?? [];
    this.pieces.delete(mesh);
    return pieces.map((piece) => piece.mesh.id);
  }

  forget(mesh: MeshId): MeshId[] {
    this.documents.delete(mesh);
    return this.forgetPieces(mesh);
  }
}
