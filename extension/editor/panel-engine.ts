import type { MeshEngine, Outcome, RunOptions } from '../protocol/engine';
import { EngineError } from '../protocol/errors';
import type { Layer, MeshId, MeshInfo } from '../protocol/mesh';
import { PANEL_OPERATIONS, type PanelOperation } from '../protocol/messages';
import type { OperationName, Params } from '../protocol/operations';

function isLayer(value: unknown): value is Layer {
  return typeof value === 'object' && value !== null && 'meaning' in value && 'values' in value;
}

/** One panel's share of the engine: the meshes that it made, and nothing else. */
export class PanelEngine {
  /** Each mesh keeps the display budget that it was made under, so that its layers fit its display mesh. */
  private readonly budgets = new Map<MeshId, number>();

  constructor(
    private readonly engine: MeshEngine,
    private readonly displayBudget: () => number,
  ) {}

  /** For the host's own requests, which may name files. */
  async run<Name extends OperationName>(
    name: Name,
    params: Params<Name>,
    options: RunOptions,
  ): Promise<Outcome<Name>> {
    const { mesh, other } = params as { mesh?: MeshId; other?: MeshId };
    for (const id of [mesh, other]) {
      if (id !== undefined && !this.budgets.has(id)) {
        throw new EngineError('usage', `this panel has no mesh ${id}`);
      }
    }
    const outcome = await this.engine.run(name, params, options);
    const made = (outcome as { mesh?: MeshInfo }).mesh;
    if (made) this.budgets.set(made.id, this.displayBudget());
    if (options.signal?.aborted) {
      if (made) this.release(made.id);
      throw new EngineError('cancelled', 'cancelled');
    }
    return outcome;
  }

  /** For the webview's requests. Layers in the outcome come back packed for drawing. */
  async runForWebview(name: PanelOperation, params: object, options: RunOptions): Promise<object> {
    if (!PANEL_OPERATIONS.includes(name) || 'streamTo' in params) {
      throw new EngineError('usage', `a panel may not ask for this "${name}"`);
    }
    const { mesh, budget = Infinity } = params as Params<'display'>;
    const request =
      name === 'display' ? { mesh, budget: Math.min(budget, this.budgets.get(mesh) ?? 0) } : params;
    const outcome: Record<string, unknown> = { ...(await this.run(name, request as never, options)) };
    const made = (outcome.mesh as MeshInfo | undefined)?.id;
    const owner = { mesh: made ?? mesh, budget: this.budgets.get(made ?? mesh) };
    try {
      for (const [field, layer] of Object.entries(outcome)) {
        if (isLayer(layer))
          outcome[field] = (await this.run('packLayer', { ...owner, layer }, options)).packed;
      }
    } catch (error) {
      if (made !== undefined) this.release(made);
      throw error;
    }
    return outcome;
  }

  release(mesh: MeshId): void {
    if (this.budgets.delete(mesh)) this.engine.release(mesh);
  }

  releaseAll(): void {
    for (const mesh of this.budgets.keys()) this.release(mesh);
  }

  shrinkAll(): void {
    for (const mesh of this.budgets.keys()) this.engine.shrink(mesh);
  }
}
