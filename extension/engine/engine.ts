import type { ComputeOptions, Devices, MeshEngine, Outcome, RunOptions } from '../protocol/engine';
import { FORMATS } from '../protocol/formats';
import type { Axis, MeshId, MeshInfo } from '../protocol/mesh';
import { type OperationName, OPERATIONS, type Params } from '../protocol/operations';
import type { Addon } from './addon';
import { blameSetting } from './blame';
import { compare } from './compare';
import { inspectAs, openMesh, saveMesh } from './files';
import { Gpu } from './gpu';
import type { HostCall } from './host-call';
import { loadAddon } from './load-addon';
import { completeParams, type Table } from './params';
import { TaskQueue } from './queue';
import { Request } from './request';
import { simplify } from './simplify';
import { Solids } from './solids';

/** Native code knows no up axis, so a new mesh takes that of its source unless its result names one. */
interface Made {
  mesh?: MeshInfo;
  up?: Axis;
}

export interface EngineOptions {
  addon?: Addon;
  /** Definitions beside the product's own, for native operations that only tests use. */
  moreOperations?: Table;
  /** How long the engine may be idle before it leaves the GPU, which users share with their own work. */
  idleMilliseconds?: number;
  /** Called when nothing is left to do after a CUDA fault, which only a new process recovers from. */
  onPoisoned?: () => void;
}

async function open(request: HostCall, params: Params<'open'>): Promise<Made> {
  const opened = await openMesh(request, params);
  const { up } = FORMATS[opened.format];
  if (opened.mesh.unit || !params.assumeUnit) return { ...opened, up };
  return {
    ...opened,
    up,
    ...(await request.run<Made>('withUnit', { mesh: opened.mesh.id, unit: params.assumeUnit })),
  };
}

function perform(
  request: Request,
  name: OperationName,
  params: object,
  meshes: ReadonlyMap<MeshId, MeshInfo>,
): Promise<object> {
  if (name === 'open') return open(request, params as Params<'open'>);
  if (name === 'save') return saveMesh(request, params as Params<'save'>);
  if (name === 'inspectAs') return inspectAs(request, params as Params<'inspectAs'>);
  if (name === 'simplify') return simplify(request, params as Params<'simplify'>);
  if (name === 'compare') return compare(request, params as Params<'compare'>, meshes);
  return request.run(name, params);
}

/** The engine in this process. The addon runs one job at a time, so a process has one of these. */
export class Engine implements MeshEngine {
  private readonly addon: Addon;
  private readonly gpu: Gpu;
  private readonly queue = new TaskQueue(() => this.rest());
  private readonly meshes = new Map<MeshId, MeshInfo>();
  private readonly solids = new Solids(this.meshes);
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
      const request = new Request(this.addon, this.gpu, this.meshes, options, signal);
      let kept: MeshInfo | undefined;
      try {
        const complete = await this.solids.substitute(
          request,
          completeParams(this.table, this.meshes, name, params),
        );
        const result: Made = await perform(request, name, complete, this.meshes);
        kept = result.mesh;
        if (kept) {
          const source = 'mesh' in params ? this.meshes.get(params.mesh) : undefined;
          kept.up = result.up ?? source?.up ?? 'y';
          this.meshes.set(kept.id, kept);
        }
        return { ...result, ...request.info, milliseconds: performance.now() - started } as Outcome<Name>;
      } catch (error) {
        throw blameSetting(error, options);
      } finally {
        for (const { id } of request.made) if (id !== kept?.id) this.addon.release(id);
      }
    }, options);
  }

  devices(options: ComputeOptions = {}): Promise<Devices> {
    return this.queue.add(() => this.gpu.describe(options), options);
  }

  release(mesh: MeshId): void {
    this.queue.chore(() => {
      for (const id of [mesh, ...this.solids.forget(mesh)]) {
        this.meshes.delete(id);
        this.addon.release(id);
      }
    });
  }

  shrink(mesh: MeshId): void {
    this.queue.chore(() => {
      this.addon.dropCaches('cpu', mesh);
      this.addon.dropCaches('cuda', mesh);
      return this.gpu.trim();
    });
  }

  dispose(): void {
    for (const mesh of this.meshes.keys()) this.release(mesh);
  }

  private rest(): void {
    clearTimeout(this.idleTimer);
    if (this.gpu.fault) this.options.onPoisoned?.();
    if (!this.gpu.isStarted) return;
    const leave = (): void => this.queue.chore(() => this.gpu.leave());
    this.idleTimer = setTimeout(leave, this.options.idleMilliseconds ?? 30_000).unref();
  }
}
