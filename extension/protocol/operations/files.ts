import type { MeshId, MeshInfo } from '../mesh';

export const MESH_EXTENSIONS = ['stl', 'obj', 'ply', 'off', 'gltf', 'glb', '3mf'] as const;

export interface FileOperations {
  open: {
    params: {
      path: string;
      /** The content of a document that is not on disk. `path` then only names it and places side files. */
      bytes?: Uint8Array;
      /** When given, side files are read only from inside these folders. */
      sideFileRoots?: string[];
    };
    result: { mesh: MeshInfo; format: string };
  };
  /** Writes the format that the extension names, by way of a temporary file. Warns of what it cannot hold. */
  save: {
    params: { mesh: MeshId; path: string };
    result: { files: string[] };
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
