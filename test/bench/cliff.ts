import type { RunInfo } from '../../extension/protocol/engine';
import type { MeshId } from '../../extension/protocol/mesh';
import type { Bound } from '../support/engine';
import type { Shape } from '../support/shapes';

/** An awkward shape, freshly loaded. */
export interface Awkward extends Bound {
  mesh: MeshId;
  shape: Shape;
  size: number;
  /** 'plain', or a key of the cliff's `variants`. */
  variant: string;
}

/** A job on a shape that could take far longer than its size warrants. */
export interface Cliff<Outcome extends RunInfo = RunInfo> {
  name: string;
  /** The smaller size. The larger is ten times it. */
  size: number;
  make(size: number): Shape;
  /** Changes that should cost little, such as a rotation or a stray vertex. */
  variants?: Record<string, (shape: Shape) => Shape>;
  /** Of the coordinates. By default float32, as in an STL file. */
  precision?: typeof Float32Array | typeof Float64Array;
  /** In place of loading the shape as one surface. */
  open?(bound: Bound, shape: Shape): Promise<MeshId>;
  /** Only this is timed. */
  run(subject: Awkward): Promise<Outcome>;
  /** Throws on a wrong answer. */
  check(outcome: Outcome, subject: Awkward): void | Promise<void>;
}

export const cliff = <Outcome extends RunInfo>(definition: Cliff<Outcome>): Cliff => definition;
