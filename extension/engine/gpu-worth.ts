// Whether `auto` should use the GPU. Starting CUDA takes longer than most jobs do, so that depends on what follows.
import type { Outlook } from '../protocol/engine';
import type { MeshInfo } from '../protocol/mesh';
import { gainOf, type Subject, workOf, type WorkParams } from './work';

/** Starting CUDA, loading its kernels and leaving it again, on an H100. */
const START_MILLISECONDS = 250;

/** A native call, on each of these subjects in turn. */
export interface Calls {
  name: string;
  params: WorkParams;
  subjects: Subject[];
  /** The mesh that keeps what the call builds. */
  mesh?: MeshInfo;
}

export class GpuWorth {
  /** The milliseconds that a GPU would have saved since the engine was last idle for long. */
  private forgone = 0;
  /** The operations whose structures each mesh has on the CPU. */
  private readonly built = new WeakMap<MeshInfo, Set<string>>();

  constructor(private readonly cores: number) {}

  /** For a GPU that has started. What a mesh keeps does not count, so the same call stays on one back end. */
  isQuicker({ name, params, subjects }: Calls): boolean {
    return subjects.some((subject) => gainOf(workOf(name, subject, params), this.cores) >= 0);
  }

  /**
   * A command knows what it will ask for next. Any other caller is expected to ask for as much again as it has
   * lately, so a run of small jobs starts the GPU once they have lost as much time as that takes.
   */
  repaysStart(calls: Calls, outlook?: Outlook): boolean {
    const now = this.gainOf(calls);
    if (now === 0) return false;
    const whole = outlook ? (now + this.gainAfter(calls, outlook)) * outlook.times : now + this.forgone;
    return whole > START_MILLISECONDS;
  }

  noteOnCpu(calls: Calls): void {
    const { name, mesh } = calls;
    this.forgone += this.gainOf(calls);
    if (mesh) this.built.set(mesh, (this.built.get(mesh) ?? new Set<string>()).add(name));
  }

  forget(): void {
    this.forgone = 0;
  }

  private gainOf({ name, params, subjects, mesh }: Calls): number {
    const kept = mesh && this.built.get(mesh)?.has(name) ? { once: 0 } : {};
    const gains = subjects.map((each) => gainOf({ ...workOf(name, each, params), ...kept }, this.cores));
    return gains.reduce((sum, gain) => sum + Math.max(gain, 0), 0);
  }

  private gainAfter({ name, params, subjects }: Calls, { next }: Outlook): number {
    const leftBy = (subject: Subject) => workOf(name, subject, params).leaves ?? subject.triangles;
    const subject = { ...subjects[0], triangles: subjects.reduce((sum, each) => sum + leftBy(each), 0) };
    let gain = 0;
    for (const operation of next) {
      const work = workOf(operation, subject, {});
      gain += Math.max(gainOf(work, this.cores), 0);
      subject.triangles = work.leaves ?? subject.triangles;
    }
    return gain;
  }
}
