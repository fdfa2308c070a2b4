import type { Failure } from './errors';
import type { Length } from './length';
import type { MeshId } from './mesh';
import type { OperationName, Params, Result } from './operations';

export type Backend = 'cpu' | 'cuda';

/** What a command knows of its work after a request, by which `auto` judges whether to start a GPU. */
export interface Outlook {
  /** The operations that follow on the request's mesh, or on its result. */
  next: OperationName[];
  /** The work on this file and those still to come, as a multiple of the work on this one. */
  times: number;
}

export interface ComputeOptions {
  backend?: Backend | 'auto';
  /** A CUDA device's index. By default, the one with the most free memory. */
  device?: number;
  /** Bytes that chunked work may use beside the mesh itself. */
  memoryLimit?: number;
  /** How far triangles may stray from the surfaces of any STEP or IGES file that is opened. */
  tessellation?: Length;
  /** Waits for other requests, and gives way to one that arrives meanwhile. */
  background?: boolean;
  /** For `devices`: names the GPU that would be tried first, without starting it. */
  lookOnly?: boolean;
  outlook?: Outlook;
}

export interface Progress {
  stage: string;
  /** From 0 to 1 within the stage. */
  fraction: number;
}

export interface RunOptions extends ComputeOptions {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export interface RunInfo {
  backend: Backend;
  /** Why `auto` took the CPU, when it did. */
  reason: string | null;
  warnings: string[];
  milliseconds: number;
  /** The part spent in native code, less copies to and from the GPU. */
  residentMilliseconds: number;
  /** The most that arrays took at once on that back end, with those of all open meshes. */
  peakBytes: number;
}

export type Outcome<Name extends OperationName> = Result<Name> & RunInfo;

export interface Device {
  index: number;
  name: string;
  computeCapability: string;
  memory: number;
  /** Null where the driver does not say. */
  freeMemory: number | null;
  /** Why the device cannot be used: it is too old, or did not start when it was tried. */
  problem: string | null;
  limits: {
    multiprocessors: number;
    threadsPerBlock: number;
    blocksPerLaunch: number;
    sharedMemoryPerBlock: number;
    watchdog: boolean;
  };
}

export interface Devices {
  /** What large jobs run on. */
  backend: Backend;
  reason: string;
  /** The index of the device in use, on CUDA. */
  device: number | null;
  /** WebAssembly runs where no native addon does, and `reason` says why. */
  engine: 'native' | 'wasm';
  threads: number;
  devices: Device[];
}

/** The engine, whether in this process or another. Requests run one at a time and reject with EngineError. */
export interface MeshEngine {
  run<Name extends OperationName>(
    name: Name,
    params: Params<Name>,
    options?: RunOptions,
  ): Promise<Outcome<Name>>;
  devices(options?: ComputeOptions): Promise<Devices>;
  release(mesh: MeshId): void;
  /** Frees what is cached for a mesh that is out of sight. The mesh stays usable. */
  shrink(mesh: MeshId): void;
  dispose(): void;
}

export type EngineRequest =
  | { type: 'run'; id: number; name: OperationName; params: unknown; options: ComputeOptions }
  | { type: 'devices'; id: number; options: ComputeOptions }
  | { type: 'cancel'; id: number }
  | { type: 'release' | 'shrink'; mesh: MeshId };

export type EngineReply =
  | { type: 'progress'; id: number; progress: Progress }
  | { type: 'result'; id: number; result: unknown }
  | { type: 'failure'; id: number; failure: Failure }
  /** The temporary files to remove, should this process die. */
  | { type: 'writing'; paths: string[] }
  /** CUDA has failed in this process, which should be replaced. */
  | { type: 'poisoned' };
