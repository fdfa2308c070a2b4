import type { StepEngine } from '../engine/steps';
import type { Backend, MeshEngine, Outcome, RunOptions } from '../protocol/engine';
import type { MeshId, MeshInfo } from '../protocol/mesh';
import type { OperationName, Params } from '../protocol/operations';
import { about } from './errors';

export type Phase = 'read' | 'compute' | 'write' | 'check';

const PHASES: Partial<Record<OperationName, Phase>> = { open: 'read', save: 'write' };

/** The work on one input: its requests to the engine, and the back end, warnings and times that they add up to. */
export class Task implements StepEngine {
  backend: Backend = 'cpu';
  /** Why `auto` stayed off the GPU. */
  reason: string | null = null;
  readonly warnings = new Set<string>();
  readonly milliseconds: Partial<Record<Phase, number>> = { read: 0, compute: 0, write: 0 };
  private readonly meshes = new Set<MeshId>();
  private next: OperationName[] = [];

  constructor(
    private readonly engine: MeshEngine,
    private readonly options: RunOptions,
    readonly assumeUnit?: string,
    /** As in Outlook. */
    private readonly times = 1,
  ) {}

  /** Names the operations to come, up to the inspection of what is saved. */
  foresee(names: OperationName[]): void {
    this.next = names;
  }

  async open(path: string): Promise<MeshInfo> {
    return (await about(path, () => this.run('open', { path, assumeUnit: this.assumeUnit }))).mesh;
  }

  run<Name extends OperationName>(name: Name, params: Params<Name>): Promise<Outcome<Name>> {
    return this.runAs(PHASES[name] ?? 'compute', name, params);
  }

  async runAs<Name extends OperationName>(phase: Phase, name: Name, params: Params<Name>) {
    this.next = phase === 'write' ? [] : this.next.slice(this.next.indexOf(name) + 1);
    const options = { ...this.options, outlook: { next: this.next, times: this.times } };
    const outcome = await this.timed(phase, () => this.engine.run(name, params, options));
    if (outcome.backend === 'cuda') this.backend = 'cuda';
    this.reason = this.backend === 'cuda' ? null : (outcome.reason ?? this.reason);
    for (const warning of outcome.warnings) this.warnings.add(warning);
    const { mesh, checkMilliseconds } = outcome as { mesh?: MeshInfo; checkMilliseconds?: number };
    if (mesh) this.meshes.add(mesh.id);
    if (checkMilliseconds) {
      this.add(phase, -checkMilliseconds);
      this.add('check', checkMilliseconds);
    }
    return outcome;
  }

  async timed<T>(phase: Phase, work: () => Promise<T>): Promise<T> {
    const start = performance.now();
    const result = await work();
    this.add(phase, performance.now() - start);
    return result;
  }

  release(mesh: MeshId): void {
    if (this.meshes.delete(mesh)) this.engine.release(mesh);
  }

  releaseAll(): void {
    for (const mesh of this.meshes) this.release(mesh);
  }

  private add(phase: Phase, milliseconds: number): void {
    this.milliseconds[phase] = Number(((this.milliseconds[phase] ?? 0) + milliseconds).toFixed(2));
  }
}
