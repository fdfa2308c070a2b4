import { stat, truncate } from 'node:fs/promises';

import type { Backend, Progress, RunInfo, RunOptions } from '../protocol/engine';
import { EngineError } from '../protocol/errors';
import type { MeshId, MeshInfo } from '../protocol/mesh';
import { type Addon, callNative, type Place } from './addon';
import type { SourceDocument } from './documents/document';
import type { Gpu } from './gpu';
import type { HostCall } from './host-call';
import { type MemoryParams, neededBytes } from './memory';
import type { WorkParams } from './work';

interface SizedParams extends MemoryParams, WorkParams {
  mesh?: MeshId;
  other?: MeshId;
  streamTo?: string;
}

/** One request's turn with the engine: it picks the back end for each native call, and falls back. */
export class Request implements HostCall {
  readonly info: RunInfo = {
    backend: 'cpu',
    reason: null,
    warnings: [],
    milliseconds: 0,
    residentMilliseconds: 0,
    peakBytes: 0,
  };
  readonly made = new Map<MeshId, MeshInfo>();
  /** The share of the whole that is done, and the share that the present work is. */
  private part = { done: 0, size: 1 };

  constructor(
    private readonly addon: Addon,
    private readonly gpu: Gpu,
    private readonly meshes: ReadonlyMap<MeshId, MeshInfo>,
    private readonly options: RunOptions,
    readonly signal: AbortSignal,
    readonly documentOf: (mesh: MeshId) => SourceDocument | undefined,
  ) {}

  get tessellation() {
    return this.options.tessellation;
  }

  warn(message: string): void {
    this.info.warnings.push(message);
  }

  progress(stage: string, fraction: number): void {
    this.options.onProgress?.({ stage, fraction: this.part.done + this.part.size * fraction });
  }

  /** Reports the progress of `work` as that of one of `count` equal parts. */
  async asPart<Result>(index: number, count: number, work: () => Promise<Result>): Promise<Result> {
    this.part = { done: index / count, size: 1 / count };
    return work().finally(() => (this.part = { done: 0, size: 1 }));
  }

  async run<Result>(name: string, params: object): Promise<Result> {
    if (this.options.backend === 'cuda') await this.gpu.require(this.options.device);
    if (this.addon.has(name, 'host')) return this.call(name, params, 'host');
    return (await this.chooseBackend(name, params)) === 'cuda'
      ? this.runOnGpu(name, params)
      : this.call(name, params, 'cpu');
  }

  /** Starts the GPU if that repays running `name` on all of these meshes, though it might not for any one. */
  async foresee(name: string, params: object, meshes: MeshInfo[]): Promise<void> {
    const { backend = 'auto', device, outlook } = this.options;
    if (backend === 'auto' && this.gpu.worth.repaysStart({ name, params, subjects: meshes }, outlook))
      await this.gpu.start(device);
  }

  private async chooseBackend(name: string, params: SizedParams): Promise<Backend> {
    const { backend = 'auto', device, outlook } = this.options;
    if (backend !== 'auto') return backend;
    const { worth, isStarted } = this.gpu;
    const mesh = this.infoOf(params.mesh);
    const calls = {
      name,
      params,
      mesh,
      subjects: [{ triangles: this.trianglesIn(params), bounds: mesh?.bounds }],
    };
    const isWorthIt = isStarted ? worth.isQuicker(calls) : worth.repaysStart(calls, outlook);
    const problem =
      isWorthIt || !(isStarted || (await this.gpu.mayExist()))
        ? await this.gpu.start(device)
        : `The job is too small to be worth ${isStarted ? 'sending to' : 'starting'} the GPU.`;
    if (problem) worth.noteOnCpu(calls);
    this.info.reason = problem && this.info.backend === 'cpu' ? this.gpu.onCpuBecause(problem) : null;
    return problem ? 'cpu' : 'cuda';
  }

  private infoOf(mesh: MeshId = 0): MeshInfo | undefined {
    return this.meshes.get(mesh) ?? this.made.get(mesh);
  }

  private trianglesIn({ mesh, other }: SizedParams): number {
    const triangles = (id?: MeshId): number => {
      const info = this.infoOf(id);
      // Between two meshes, a cloud's point costs about what a triangle does.
      return info?.triangles || (other && info?.vertices) || 0;
    };
    return triangles(mesh) + triangles(other);
  }

  private async runOnGpu<Result>(name: string, params: SizedParams): Promise<Result> {
    const { streamTo } = params;
    const streamed = streamTo && (await stat(streamTo).catch(() => undefined));
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.call(name, params, 'cuda');
      } catch (error) {
        if (!(error instanceof EngineError) || !['device', 'deviceMemory'].includes(error.kind)) throw error;
        if (streamTo) await truncate(streamTo, streamed ? streamed.size : 0);
        this.addon.dropCaches('cuda');
        if (error.kind === 'device') this.gpu.fault = error.message;
        else await this.gpu.trim();
        // Other meshes' caches may have been all that stood in the way.
        if (error.kind === 'deviceMemory' && attempt === 1) continue;
        if (this.options.backend === 'cuda') throw error;
        this.info.reason = this.gpu.onCpuBecause(
          `${error.message[0].toUpperCase()}${error.message.slice(1)}.`,
        );
        this.info.backend = 'cpu';
        this.warn(this.info.reason);
        return this.call(name, params, 'cpu');
      }
    }
  }

  private async call<Result>(name: string, params: SizedParams, backend: Place): Promise<Result> {
    const { memoryLimit } = this.options;
    const onProgress = ({ stage, fraction }: Progress) => this.progress(stage, fraction);
    const bytes = neededBytes(name, params, this.trianglesIn(params));
    if (bytes > 0 && backend !== 'host')
      await callNative(this.addon, { name: 'requireMemory', params: { bytes }, backend });
    const request = { name, params, backend, memoryLimit };
    const reply = await callNative<{ mesh?: MeshInfo } | null>(this.addon, request, this.signal, onProgress);
    if (backend === 'cuda') this.info.backend = backend;
    this.info.warnings.push(...reply.warnings);
    this.info.residentMilliseconds += reply.milliseconds - reply.transferMilliseconds;
    this.info.peakBytes = Math.max(
      this.info.peakBytes,
      reply.peakBytes[backend === 'cuda' ? 'device' : 'host'],
    );
    if (reply.result?.mesh) this.made.set(reply.result.mesh.id, reply.result.mesh);
    return reply.result as Result;
  }
}
