import type { RunInfo } from '../../extension/protocol/engine';
import type { Bounds, MeshId } from '../../extension/protocol/mesh';
import type { Bound } from '../support/engine';
import type { Arrays, Workload } from './workloads';

/** A workload in the engine. */
export interface Subject extends Bound {
  mesh: MeshId;
  arrays: Arrays;
  /** Three vertices a triangle, as in an STL file. */
  unwelded(): Arrays;
  /** The mesh's box, grown by 5% a side. */
  bounds: Bounds;
}

export interface Row<Outcome extends RunInfo = RunInfo> {
  job: string;
  workload: Workload;
  /** Milliseconds on an H100 or H200, with data resident. */
  gpuTarget?: number;
  /** Too slow on a CPU to be run unless it is asked for by name. */
  slowOnCpu?: boolean;
  /** For a job that caches its own work: each run gets a new mesh, with only this built beforehand. */
  startsFrom?: 'surface' | 'adjacency' | 'unwelded';
  run(subject: Subject): Promise<Outcome>;
  /** Throws on a wrong answer, and says how right a right one is. */
  check(outcome: Outcome, subject: Subject): string | Promise<string>;
}

export const row = <Outcome extends RunInfo>(definition: Row<Outcome>): Row => definition;
