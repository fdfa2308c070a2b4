import type { MeshInfo } from '../../extension/protocol/mesh';
import { type Bound, engine } from '../support/engine';
import { add, scale, subtract } from '../support/vectors';
import type { Row, Subject } from './row';
import { type Arrays, makeWorkload, unweldedArrays, type Workload } from './workloads';

export interface Measurement {
  job: string;
  workload: Workload;
  /** Medians, in milliseconds. */
  resident: number;
  whole: number;
  /** The most that the back end held at once, the mesh's own copy on a GPU included. */
  peakBytes: number;
  check: string;
}

export const median = (values: number[]) => [...values].sort((a, b) => a - b)[values.length >> 1];

/** A workload's arrays, which each row loads afresh. */
export class Bench {
  private readonly made = new Map<Workload, { arrays: Arrays; unwelded?: Arrays }>();
  private readonly meshes: number[] = [];
  private readonly bound: Bound;

  constructor(bound: Bound) {
    // Notes every mesh that a row makes, so that none outlives the row.
    const run: Bound['run'] = async (name, params, options) => {
      const outcome = await bound.run(name, params, options);
      const { mesh } = outcome as { mesh?: MeshInfo };
      if (mesh) this.meshes.push(mesh.id);
      return outcome;
    };
    this.bound = { ...bound, run };
  }

  async load(workload: Workload, unwelded = false): Promise<Subject> {
    if (!this.made.has(workload))
      this.made.set(workload, { arrays: await makeWorkload(this.bound, workload) });
    const made = this.made.get(workload)!;
    const split = () => (made.unwelded ??= unweldedArrays(made.arrays));
    const { mesh } = await this.bound.run('create', unwelded ? split() : made.arrays);
    const { min, max } = mesh.bounds;
    const margin = scale(subtract(max, min), 0.05);
    const bounds = { min: subtract(min, margin), max: add(max, margin) };
    return { ...this.bound, mesh: mesh.id, arrays: made.arrays, unwelded: split, bounds };
  }

  releaseAll() {
    for (const mesh of this.meshes.splice(0)) engine.release(mesh);
  }

  async measure(row: Row, repeats: number): Promise<Measurement> {
    const fresh = () => {
      this.releaseAll();
      return this.load(row.workload, row.startsFrom === 'unwelded');
    };
    const [whole, resident]: number[][] = [[], []];
    let subject!: Subject;
    let outcome;
    for (let i = 0; i < Math.min(repeats, 3); i++) {
      subject = await fresh();
      outcome = await row.run(subject);
      whole.push(outcome.milliseconds);
    }
    const { peakBytes } = outcome;
    for (let i = 0; i < (row.startsFrom ? Math.min(repeats, 5) : repeats); i++) {
      if (row.startsFrom) subject = await fresh();
      if (row.startsFrom && row.startsFrom !== 'unwelded') {
        await subject.run('prepare', { mesh: subject.mesh, structure: row.startsFrom });
      }
      outcome = await row.run(subject);
      resident.push(outcome.residentMilliseconds);
    }
    const check = await row.check(outcome, subject);
    return {
      job: row.job,
      workload: row.workload,
      resident: median(resident),
      whole: median(whole),
      peakBytes,
      check,
    };
  }
}
