import { signal } from '@preact/signals';
import { cancelled } from '../../extension/protocol/errors';
import type { MeshInfo } from '../../extension/protocol/mesh';
import type { CallName, HostCalls, PanelOperation, PanelOutcome } from '../../extension/protocol/messages';
import type { Params } from '../../extension/protocol/operations';
import type { Focus } from '../../extension/protocol/operations/display';
import { host, run, type RunOptions } from '../host';
import { vscode } from '../host/vscode';
import { Model } from '../model/model';
import { acquireTexture } from '../model/textures';
import { dragging, pause, showActivity } from './activity';

const POLL_MILLISECONDS = 15;
/** In triangles or points. A sketch takes about a megabyte, and under a second on a slow link. */
const SKETCH = { from: 300_000, budget: 80_000 };

/** How often the user has pressed Cancel. */
export const cancellations = signal(0);

interface WorkOptions {
  signal: AbortSignal;
  /** The user pressed Cancel. */
  onCancel(): void;
  background?: boolean;
}

/** One task's line to the engine. It shows the task's progress, and owns what the task makes. */
export class Work {
  private readonly owned: { dispose(): void }[] = [];
  private readonly options: RunOptions;
  /** Ends the showing of progress. What the task made stays until `dispose`. */
  readonly finish: () => void;
  /** The user cancelled it, as against a newer task taking its place. */
  wasCancelled = false;

  constructor(label: string, { signal: abortSignal, onCancel, background }: WorkOptions) {
    const progress = signal({ stage: label, fraction: 0 });
    this.options = { signal: abortSignal, background, onProgress: (next) => (progress.value = next) };
    const cancel = () => {
      cancellations.value++;
      this.wasCancelled = true;
      onCancel();
    };
    this.finish = background ? () => {} : showActivity({ progress, cancel });
  }

  run<Name extends PanelOperation>(name: Name, params: Params<Name>): Promise<PanelOutcome<Name>> {
    return run(name, params, this.options);
  }

  call<Name extends CallName>(name: Name, params: HostCalls[Name]['params']) {
    return host.call(name, params, this.options);
  }

  /**
   * Fetches what is needed to draw a new mesh. The model releases the mesh when its last holder lets go.
   * For a large mesh, `onSketch` first gets something rough to show meanwhile.
   */
  async load(info: MeshInfo, onSketch?: (sketch: Model) => void): Promise<Model> {
    const release = () => vscode.postMessage({ type: 'release', mesh: info.id });
    const fetchDisplay = async () => {
      if (onSketch && (info.triangles || info.vertices) > SKETCH.from) {
        const { display } = await this.run('display', { mesh: info.id, budget: SKETCH.budget });
        onSketch(this.own(new Model(info, display, [], null)));
      }
      return this.run('display', { mesh: info.id });
    };
    const { display } = await fetchDisplay().catch((error: unknown) => {
      release();
      throw error;
    });
    const drawn = new Set(
      display.materials.flatMap((used) => [used.colorTexture, used.emissiveTexture, used.normalTexture]),
    );
    const textures = display.textures.map((texture, index) =>
      drawn.has(index)
        ? acquireTexture(texture, () => run('displayTexture', { mesh: info.id, texture: index }))
        : null,
    );
    const model = this.own(new Model(info, display, textures, release));
    const aborted = new Promise((resolve) => this.options.signal?.addEventListener('abort', resolve));
    this.throwIfCancelled();
    await Promise.race([Promise.all(textures.map((texture) => texture?.ready)), aborted]);
    this.throwIfCancelled();
    return model;
  }

  /** A finer model of the part of a stand-in that is in focus. */
  async loadDetail(standIn: Model, focus: Focus, budget: number): Promise<Model> {
    const { display } = await this.run('display', { mesh: standIn.id, focus, budget });
    const textures = standIn.textures.map((texture) => texture?.retain() ?? null);
    return this.own(new Model(standIn.info, display, textures, null));
  }

  /** Waits until the user lets go, which is the time to refine a coarse result. */
  async rest(): Promise<void> {
    do {
      await pause(POLL_MILLISECONDS);
      this.throwIfCancelled();
    } while (dragging.peek());
  }

  own<T extends { dispose(): void }>(resource: T): T {
    this.owned.push(resource);
    return resource;
  }

  dispose(): void {
    for (const resource of this.owned.splice(0)) resource.dispose();
  }

  private throwIfCancelled(): void {
    if (this.options.signal?.aborted) throw cancelled();
  }
}
