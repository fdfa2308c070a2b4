// A glTF or 3MF file is more than its triangles. The engine keeps such a file, as a document, beside the flattened
// mesh that the panel shows. Steps work on the document's pieces, and saving to its format writes it back.
import type { WritableFormat } from '../../protocol/formats';
import type { HelperPart, MeshId, MeshInfo } from '../../protocol/mesh';
import type { MeshData } from '../../protocol/mesh-data';
import type { Params } from '../../protocol/operations';
import type { Highlight } from '../../protocol/operations/inspect';
import type { Transform } from '../files/scene';
import type { SideFilePlan } from '../files/side-file-plan';
import type { HostCall } from '../host-call';

export type MeshInput = Params<'fromData'>['data'];

export type Looks = Pick<MeshData, 'materials' | 'textures'>;

/** Faces that are worked on together, once, in their own frame, however often they are placed. */
export interface Piece {
  name: string;
  /** Where the flattened mesh has it. None for a piece that is not shown, such as one of another scene. */
  placements: Transform[];
  /** For a piece that is not shown: where it would be, which gives lengths their scale. */
  frame?: Transform;
  /** The file holds its coordinates more coarsely than floats do. */
  rounds?: boolean;
  /** Its format joins faces by their indices alone, and by those it is open. */
  openByIndex?: boolean;
  /** Its materials with their textures, where the document can take new ones. Or else the reason that it cannot. */
  looks?: () => Promise<Looks | string>;
  data(): MeshInput | Promise<MeshInput>;
}

/** It never changes: an edit gives a new one, which shares the rest. */
export interface SourceDocument {
  /** Those that `write` writes. */
  readonly formats: readonly WritableFormat[];
  /** Each kind of thing that it has and the flattened mesh lacks, as in "animations". */
  extras(): string[];
  /** Each has faces. Asked for once, by the first step that needs them. */
  pieces(call: HostCall): Promise<Piece[]>;
  /** `meshes` has an entry for each piece: its new mesh, or nothing where it stays as it is. */
  withPieces(call: HostCall, meshes: (MeshInfo | undefined)[]): Promise<SourceDocument>;
  /** The same, moved as a whole and then in `unit`. Nothing where the format cannot say that. */
  placed(transform: Transform, unit: string | null): SourceDocument | undefined;
  /** What reading it from a file would give. A piece whose faces are as they were keeps its vertices' order. */
  flatten(call: HostCall): Promise<MeshInput>;
  /** The mesh to go on with when the document is left behind, where that is not the flattened one. */
  standalone?(call: HostCall, flattened: MeshId): Promise<MeshId>;
  /** What it has for a slicer beside the mesh, and the shapes of those to draw. */
  helpers?(): HelperPart[];
  helperShapes?(): Highlight[];
  /** Plans the side files, and returns what writes the file itself. */
  write(call: HostCall, format: WritableFormat, plan: SideFilePlan): Promise<(file: string) => Promise<void>>;
}

/** The mesh without its document, and a sentence on what that loses, which starts with `cause`. */
export async function leaveDocument(
  call: HostCall,
  mesh: MeshId,
  cause: string,
): Promise<{ mesh: MeshId; notes: string[] }> {
  const document = call.documentOf(mesh);
  const lost = document?.extras() ?? [];
  return {
    mesh: (await document?.standalone?.(call, mesh)) ?? mesh,
    notes:
      lost.length > 0
        ? [`${cause}, which loses the file's ${new Intl.ListFormat('en-GB').format(lost)}.`]
        : [],
  };
}
