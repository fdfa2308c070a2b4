import type { Bounds, Layer, MeshId } from '../mesh';

/** For the tests and benchmarks alone. */
export interface InstrumentOperations {
  /** Builds one of the mesh's cached structures, and those that it rests on. */
  prepare: { params: { mesh: MeshId; structure: 'surface' | 'adjacency' | 'bvh' }; result: object };
  /** Winding numbers as other tools compute them: first-order dipoles with β = 2. */
  dipoleBaseline: {
    params: { mesh: MeshId } & ({ points: Float32Array } | { size: number; bounds: Bounds });
    result: { layer: Layer };
  };
  /** The chunks that a device with `freeBytes` would get, if chunks above `failAbove` items ran out of memory. */
  planChunks: {
    params: {
      items: number;
      bytesPerItem: number;
      freeBytes: number;
      fixedBytes?: number;
      overlap?: number;
      mostItems?: number;
      failAbove?: number;
      multiprocessors?: number;
      watchdog?: boolean;
    };
    result: { budget: number; firsts: Float64Array; counts: Float64Array };
  };
  /** Fails unless the back end could hold that many bytes. */
  requireMemory: { params: { bytes: number }; result: object };
  /** Makes a CUDA kernel fail. */
  provokeFault: { params: object; result: object };
  /** Takes all but `leave` bytes of the GPU's memory, until the mesh is released. */
  hoardMemory: { params: { mesh: MeshId; leave: number }; result: object };
}
