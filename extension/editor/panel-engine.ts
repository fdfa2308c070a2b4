import type { MeshEngine, Outcome, RunOptions } from '../protocol/engine';
import { cancelled, EngineError } from '../protocol/errors';
import type { MeshId, MeshInfo } from '../protocol/mesh';
import {
  isPanelOperation,
  type OperationName,
  type PanelOperation,
  type Params,
} from '../protocol/operations';

/** These have no layers, and a part in engine/host-operations.ts, which packing would skip. */
const NOT_ONLY_NATIVE: PanelOperation[] = [
  'compare',
  'helperShapes',
  'inspectAs',
  'measure',
  'remesh',
  'render',
  'simplify',
];

/** One panel's share of the engine: the meshes that it made, and nothing else. */
export class PanelEngine {
  /** A file and its results keep the display budget that it was opened under, so that their layers fit. */
  private readonly budgets = new Map<MeshId, number>();
  private requests = 0;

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
    const budget = this.budgetOf(mesh);
    const outcome = await this.engine.run(name, params, options);
    const made = (outcome as { mesh?: MeshInfo }).mesh;
    if (made) this.budgets.set(made.id, budget);
    if (options.signal?.aborted) {
      if (made) this.release(made.id);
      throw cancelled();
    }
    return outcome;
  }

  /** For the webview's requests. Layers in the outcome come back packed for drawing. */
  async runForWebview(name: PanelOperation, params: object, options: RunOptions): Promise<object> {
    if (!isPanelOperation(name) || 'streamTo' in params) {
      throw new EngineError('usage', `a panel may not ask for this "${name}"`);
    }
    const { mesh, budget = Infinity } = params as Params<'display'>;
    const allowed = this.budgetOf(mesh);
    if (name === 'display' || name === 'repackLayer') {
      return this.run(name, { ...params, mesh, budget: Math.min(budget, allowed) }, options);
    }
    if (NOT_ONLY_NATIVE.includes(name)) return this.run(name, params as Params<typeof name>, options);
    const packing = { mesh, operation: name, budget: allowed, key: `${++this.requests}` };
    return this.run('runAndPack', { ...params, ...packing }, options);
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

  private budgetOf(mesh: MeshId | undefined): number {
    return (mesh !== undefined && this.budgets.get(mesh)) || this.displayBudget();
  }
}
