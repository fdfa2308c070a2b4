import type { Length } from '../protocol/length';
import type { MeshId } from '../protocol/mesh';
import type { SourceDocument } from './documents/document';

/** What a request that is written in TypeScript, such as opening a glTF file, may do while it has the engine. */
export interface HostCall {
  /** Runs a native operation. Meshes that it makes are released afterwards, but for the request's result. */
  run<Result>(nativeName: string, params: object): Promise<Result>;
  /** The file that a mesh was flattened from, as the steps since have left it. */
  documentOf(mesh: MeshId): SourceDocument | undefined;
  warn(message: string): void;
  progress(stage: string, fraction: number): void;
  signal: AbortSignal;
  /** As the request's options give it. */
  tessellation?: Length;
}
