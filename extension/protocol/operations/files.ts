import type { Source } from '../errors';
import type { MeshFormat } from '../formats';
import type { MeshId, MeshInfo } from '../mesh';
import type { MeshData } from '../mesh-data';
import type { Inspection } from './inspect';

/** A state of a Git repository's files. */
export interface Revision {
  /** The program to run. */
  git: string;
  /** The top of the working tree. */
  root: string;
  /** Without one, the index is meant: during a merge, that stage of it. */
  commit?: string;
  stage?: number;
  /** What messages call it. */
  name: string;
}

export interface FileOperations {
  open: {
    params: {
      path: string;
      /** The content of a document that is not on disk. `path` then only names it and places side files. */
      bytes?: Uint8Array;
      /** When given, side files are read only from inside these folders. */
      sideFileRoots?: string[];
      /** The mesh and its side files are read as Git has them. */
      revision?: Revision;
      /** Asks for `unusedVertices` of an STL, OBJ, PLY or OFF file: those that are in no face. */
      countUnused?: boolean;
    };
    result: {
      mesh: MeshInfo;
      format: MeshFormat;
      /** Every file that was looked for, the mesh's own first. */
      sources: Source[];
      unusedVertices?: number;
      /** Of a file that is not on disk. */
      byteLength?: number;
    };
  };
  /** Writes the format that the extension names, by way of a temporary file. Warns of what it cannot hold. */
  save: {
    params: {
      mesh: MeshId;
      path: string;
      /** Writes STL and PLY as text rather than binary. */
      text?: boolean;
      /** The unit that meshes without one are taken to have. 3MF records it. */
      unit?: string | null;
      /** Scales the coordinates where the format is read in another unit than the mesh's. */
      keepSize?: boolean;
      /** Reads the file back and inspects it. */
      inspect?: boolean;
    };
    /** The mesh file, and then the side files that it refers to. `inspection` is null unless it was made. */
    result: { files: string[]; inspection: Inspection | null };
  };
  /** A mesh with attributes, parts and materials. */
  fromData: {
    params: { data: Partial<MeshData> & Pick<MeshData, 'positions' | 'corners'> };
    result: { mesh: MeshInfo };
  };
  toData: {
    params: {
      mesh: MeshId;
      /**
       * By default the mesh's own. The others are triangles: `split` has normals, colours and UVs on its
       * vertices, and `welded` has one vertex for each position and no attributes on them.
       */
      layout?: 'own' | 'split' | 'welded';
    };
    result: { data: MeshData };
  };
  /** A mesh from arrays. Without `faceStarts`, every face is a triangle. */
  create: {
    params: { positions: Float32Array | Float64Array; corners: Uint32Array; faceStarts?: Uint32Array };
    result: { mesh: MeshInfo };
  };
  /** A mesh's own arrays. `triangles` holds its faces cut into triangles. */
  arrays: {
    params: { mesh: MeshId };
    result: {
      positions: Float32Array | Float64Array;
      corners: Uint32Array;
      faceStarts: Uint32Array;
      triangles: Uint32Array;
    };
  };
}
