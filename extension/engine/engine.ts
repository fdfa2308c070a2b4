import type { ComputeOptions, Devices, MeshEngine, Outcome, RunOptions } from '../protocol/engine';
import type { MeshId, MeshInfo } from '../protocol/mesh';
import { type OperationName, OPERATIONS, type Params } from '../protocol/operations';
import type { Addon } from './addon';
import { blameSetting } from './blame';
import { performWhole } from './documents/perform';
import { Documents } from './documents/store';
import { Gpu } from './gpu';
import { loadAddon } from './load-addon';
import { completeParams, type Table } from './params';
import { TaskQueue } from './queue';
import { Request } from './request';
import { Solids } from './solids';

export interface EngineOptions {
  addon?: Addon;
  /** Definitions beside the product's own, for native operations that only tests use. */
  moreOperations?: Table;
  /** How long the engine may be idle before it leaves the GPU, which users share with their own work. */
  idleMilliseconds?: number;
  /** Called when nothing is left to do after a CUDA fault, which only a new process recovers from. */
  onPoisoned?: () => void;
}

/** The engine in this process. The addon runs one job at a time, so a process has one of these. */
export class Engine implements MeshEngine {
  private readonly addon: Addon;
  private readonly gpu: Gpu;
  private readonly queue = new TaskQueue(() => this.rest());
  private readonly meshes = new Map<MeshId, MeshInfo>();
  private readonly solids = new Solids(this.meshes);
  private readonly documents = new Documents(this.meshes);
  private readonly table: Table;
  private idleTimer?: NodeJS.Timeout;

  constructor(private readonly options: EngineOptions = {}) {
    this.addon = options.addon ?? loadAddon();
    this.gpu = new Gpu(this.addon);
    this.table = { ...OPERATIONS, ...options.moreOperations };
  }

  run<Name extends OperationName>(
    name: Name,
    params: Params<Name>,
    options: RunOptions = {},
  ): Promise<Outcome<Name>> {
    clearTimeout(this.idleTimer);
    return this.queue.add(async (signal) => {
      const started = performance.now();
      const request = new Request(this.addon, this.gpu, this.meshes, options, signal, (mesh) =>
        this.documents.get(mesh),
      );
      let kept: MeshInfo | undefined;
      try {
        const complete = await this.solids.substitute(
          request,
          completeParams(this.table, this.meshes, name, params),
        );
        const { document, ...result } = await performWhole(
          request,
          this.documents,
          name,
          complete,
          this.meshes,
        );
        kept = result.mesh;
        if (kept) {
          const source = 'mesh' in params ? this.meshes.get(params.mesh) : undefined;
          kept.up = result.up ?? source?.up ?? 'y';
          this.meshes.set(kept.id, kept);
          if (document) this.documents.set(kept.id, document);
          const helpers = document?.helpers?.() ?? [];
          if (helpers.length > 0) kept.helpers = helpers;
        }
        return { ...result, ...request.info, milliseconds: performance.now() - started } as Outcome<Name>;
      } catch (error) {
        throw blameSetting(error, options);
      } finally {
        for (const id of request.made.keys()) if (id !== kept?.id) this.addon.release(id);
      }
    }, options);
  }

  devices(options: ComputeOptions = {}): Promise<Devices> {
    return this.queue.add(() => this.gpu.describe(options), options);
  }

  release(mesh: MeshId): void {
    this.queue.chore(() => this.free([mesh, ...this.solids.forget(mesh), ...this.documents.forget(mesh)]));
  }

  shrink(mesh: MeshId): void {
    this.queue.chore(() => {
      this.free(this.documents.forgetPieces(mesh));
      this.addon.dropCaches('cpu', mesh);
      this.addon.dropCaches('cuda', mesh);
      return this.gpu.trim();
    });
  }

  dispose(): void {
    for (const mesh of this.meshes.keys()) this.release(mesh);
  }

  private free(meshes: MeshId[]): void {
    for (const id of meshes) if (this.meshes.delete(id)) this.addon.release(id);
  }

  private rest(): void {
    clearTimeout(this.idleTimer);
    if (this.gpu.fault) this.options.onPoisoned?.();
    const leave = (): void =>
      this.gpu.isStarted ? this.queue.chore(() => this.gpu.leave()) : this.gpu.worth.forget();
    this.idleTimer = setTimeout(leave, this.options.idleMilliseconds ?? 30_000).unref();
  }
}
