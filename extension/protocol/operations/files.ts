import * as z from 'zod';
import type { Source } from '../errors';
import { type MeshFormat, WRITABLE_FORMATS, type WritableFormat } from '../formats';
import type { MeshInfo } from '../mesh';
import type { MeshData } from '../mesh-data';
import { defineQuery, noOptions, opaque } from '../table/define';
import { choice, flag } from '../table/options';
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

export const operations = {
  /** With `assumeUnit`, a mesh whose file has no unit gets that one. */
  open: defineQuery({
    inputs: [],
    hostOnly: true,
    options: z.strictObject({
      path: z.string(),
      /** The content of a document that is not on disk. `path` then only names it and places side files. */
      bytes: opaque<Uint8Array>().optional(),
      /** When given, side files are read only from inside these folders. */
      sideFileRoots: z.array(z.string()).optional(),
      /** The mesh and its side files are read as Git has them. */
      revision: opaque<Revision>().optional(),
      /** Asks for `unusedVertices` of a file that native code reads: those that are in no face. */
      countUnused: flag(),
    }),
    result: opaque<{
      mesh: MeshInfo;
      format: MeshFormat;
      /** Every file that was looked for, the mesh's own first. */
      sources: Source[];
      unusedVertices?: number;
      /** The attribute that the file marks as the one to show. */
      colourBy?: string;
      /** Of a file that is not on disk. */
      byteLength?: number;
    }>(),
  }),

  /** Writes the format that the extension names, by way of a temporary file. Warns of what it cannot hold. */
  save: defineQuery({
    inputs: ['mesh'],
    hostOnly: true,
    options: z.strictObject({
      path: z.string(),
      text: flag().describe('Write STL and PLY as text rather than binary.'),
      /** The unit that meshes without one are taken to have. 3MF records it. */
      unit: z.string().nullish(),
      /** Scales the coordinates where the format is read in another unit than the mesh's. */
      keepSize: flag(),
      /** For a solid: mends what scaling or rounding would break. */
      keepSound: flag(),
      /** Reads the file back and inspects it. */
      inspect: flag(),
    }),
    result: opaque<{
      /** The mesh file, and then the side files that it refers to. */
      files: string[];
      /** Those written, which differ from the mesh's where negative parts were subtracted. */
      triangles: number;
      /** Null unless it was made. */
      inspection: Inspection | null;
      /** The time that went into that. */
      checkMilliseconds: number;
    }>(),
  }),

  /**
   * The findings that a mesh with faces would have if `save` wrote it in these formats at its real size. A
   * format that would hold it exactly, or never rounds it into a defect, has no entry.
   */
  inspectAs: defineQuery({
    inputs: ['mesh'],
    options: z.strictObject({
      formats: z.array(z.enum(WRITABLE_FORMATS)),
      unit: z.string().nullish(),
      keepSound: flag(),
    }),
    result: opaque<{ inspections: Partial<Record<WritableFormat, Inspection>> }>(),
  }),

  /** A mesh with attributes, parts and materials. */
  fromData: defineQuery({
    inputs: [],
    hostOnly: true,
    options: z.strictObject({ data: opaque<Partial<MeshData> & Pick<MeshData, 'positions' | 'corners'>>() }),
    result: opaque<{ mesh: MeshInfo }>(),
  }),

  toData: defineQuery({
    inputs: ['mesh'],
    hostOnly: true,
    options: z.strictObject({
      /**
       * The last two are triangles: `split` has normals, colours and UVs on its vertices, and `welded` has one
       * vertex for each position and no attributes on them.
       */
      layout: choice(['own', 'split', 'welded']),
    }),
    result: opaque<{ data: MeshData }>(),
  }),

  /** A mesh from arrays. Without `faceStarts`, every face is a triangle. */
  create: defineQuery({
    inputs: [],
    hostOnly: true,
    options: z.strictObject({
      positions: opaque<Float32Array | Float64Array>(),
      corners: opaque<Uint32Array>(),
      faceStarts: opaque<Uint32Array>().optional(),
    }),
    result: opaque<{ mesh: MeshInfo }>(),
  }),

  /** A mesh's own arrays. `triangles` holds its faces cut into triangles. */
  arrays: defineQuery({
    inputs: ['mesh'],
    hostOnly: true,
    options: noOptions,
    result: opaque<{
      positions: Float32Array | Float64Array;
      corners: Uint32Array;
      faceStarts: Uint32Array;
      triangles: Uint32Array;
    }>(),
  }),
};
