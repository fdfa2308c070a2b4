import type { Backend, MeshEngine, RunOptions } from '../protocol/engine';
import type { MeshId, MeshInfo } from '../protocol/mesh';
import type { OperationName, Params, Result } from '../protocol/operations';
import { about } from './errors';

export type Phase = 'read' | 'compute' | 'write' | 'check';

/** The work on one input: its requests to the engine, and the back end, warnings and times that they add up to. */
export class Task {
  backend: Backend = 'cpu';
  /** Why `auto` stayed off the GPU. */
  reason: string | null = null;
  readonly warnings = new Set<string>();
  readonly milliseconds: Partial<Record<Phase, number>> = { read: 0, compute: 0, write: 0 };
  private readonly meshes: MeshId[] = [];

  constructor(
    private readonly engine: MeshEngine,
    private readonly options: RunOptions,
  ) {}

  async open(path: string): Promise<MeshInfo> {
    return (await about(path, () => this.request('read', 'open', { path }))).mesh;
  }

  compute<Name extends OperationName>(
    name: Name,
    params: Params<Name>,
    phase: Phase = 'compute',
  ): Promise<Result<Name>> {
    return this.request(phase, name, params);
  }

  /** Returns the files written: some formats keep materials and textures in files of their own. */
  async save(mesh: MeshInfo, path: string, text = false): Promise<string[]> {
    return (await about(path, () => this.request('write', 'save', { mesh: mesh.id, path, text }))).files;
  }

  async timed<T>(phase: Phase, work: () => Promise<T>): Promise<T> {
    const start = performance.now();
    const result = await work();
    this.milliseconds[phase] = Number(
      ((this.milliseconds[phase] ?? 0) + performance.now() - start).toFixed(2),
    );
    return result;
  }

  release(): void {
    for (const mesh of this.meshes.splice(0)) this.engine.release(mesh);
  }

  private async request<Name extends OperationName>(phase: Phase, name: Name, params: Params<Name>) {
    const outcome = await this.timed(phase, () => this.engine.run(name, params, this.options));
    if (outcome.backend === 'cuda') this.backend = 'cuda';
    this.reason = this.backend === 'cuda' ? null : (outcome.reason ?? this.reason);
    for (const warning of outcome.warnings) this.warnings.add(warning);
    if ('mesh' in outcome) this.meshes.push((outcome.mesh as MeshInfo).id);
    return outcome;
  }
}
