// What the readers refuse, before they allocate for it. docs/formats.md states the same figures.
import { refuse } from './refuse';

const MIB = 2 ** 20;

export const LIMITS = {
  /** Of a glTF or 3MF file, and of a side file. One allocation in Electron can be no larger. */
  fileBytes: 2047 * MIB,
  /** Of a file that is read as text here, which must fit in one string. */
  textBytes: 500 * MIB,
  /** Of all the textures of a mesh. */
  textureBytes: 2047 * MIB,
  /** Of what a glTF or 3MF file unpacks to. */
  unpackedBytes: 8192 * MIB,
  /** Of nodes and components within each other. */
  depth: 256,
  /** Of placements of a node or an object. */
  instances: 1_000_000,
  /** Of the colours and texture coordinates in a 3MF model. */
  properties: 240_000_000,
  /** Of its other properties: base materials, mixtures and layers. */
  materials: 4_000_000,
  /** Of vertices, and of triangles, in a whole scene with every instance counted. */
  sceneElements: 80_000_000,
  /** Of the fields on the points of a VTK file, and of those on its cells. */
  fields: 1024,
  /** Of one NumPy array, which as doubles must fit in one allocation. */
  arrayValues: 240_000_000,
  /** Of the prims and properties in one binary USD file. */
  specs: 16_000_000,
  /** Of the memory that a reader in its own thread may take. */
  readerBytes: 8192 * MIB,
  /** How long such a reader may go without reporting progress. */
  silentSeconds: 120,
  /** How much longer Open CASCADE may take for a larger file. */
  cadSecondsPerMiB: 20,
};

export function checkLimit(amount: number, limit: number, things: string): void {
  if (amount <= limit) return;
  refuse(`has ${amount.toLocaleString('en')} ${things}, past the limit of ${limit.toLocaleString('en')}`);
}
