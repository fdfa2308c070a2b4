import { isDeepStrictEqual } from 'node:util';

import type { ComputeOptions, Devices, MeshEngine, Outcome, RunOptions } from '../protocol/engine';
import { cancelled, EngineError, isCancellation, type Source } from '../protocol/errors';
import type { MeshId, MeshInfo } from '../protocol/mesh';
import type { OperationName, Params } from '../protocol/operations';
import { Connection, type ProcessOptions } from './connection';

const MESH_PARAMS = ['mesh', 'other'] as const;

/** A request, with the recipes of the meshes that it names. */
interface Step {
  name: OperationName;
  params: object;
  inputs: [param: string, recipe: Recipe][];
}

/** What a replay must give again. Counts and bounds alone do not tell two versions of a file apart. */
interface Made {
  mesh?: MeshInfo;
  sources?: Source[];
}

/** How a mesh was made, so that a new process can make it again. */
interface Recipe extends Step {
  info: MeshInfo;
  sources?: Source[];
  options: ComputeOptions;
  /** The caller's hold, and one for each request that is using the mesh. */
  holds: number;
  live?: { connection: Connection; id: Promise<MeshId> };
}

/** The engine in a child process. Meshes keep their ids when that process dies and is replaced. */
export class EngineClient implements MeshEngine {
  private readonly recipes = new Map<MeshId, Recipe>();
  private connection?: Connection;
  private lastId = 0;
  private disposed = false;

  constructor(private readonly options: ProcessOptions) {}

  get pid(): number | undefined {
    return this.connection?.pid;
  }

  async run<Name extends OperationName>(
    name: Name,
    params: Params<Name>,
    options: RunOptions = {},
  ): Promise<Outcome<Name>> {
    const step: Step = { name, params, inputs: this.inputsOf(params) };
    const attempt = async (connection: Connection): Promise<Outcome<Name>> => {
      const outcome = await this.perform(connection, step, options);
      if (outcome.mesh)
        outcome.mesh = this.remember(
          connection,
          { ...step, sources: outcome.sources },
          outcome.mesh,
          options,
        );
      return outcome as Outcome<Name>;
    };
    // A stream that was cut off cannot be begun again in the same file.
    return 'streamTo' in params ? attempt(this.connect()) : this.withRestart(attempt);
  }

  devices(options: ComputeOptions = {}): Promise<Devices> {
    return this.withRestart((connection) => connection.ask({ type: 'devices' }, options));
  }

  release(mesh: MeshId): void {
    const recipe = this.recipes.get(mesh);
    this.recipes.delete(mesh);
    if (recipe) this.letGo(recipe);
  }

  shrink(mesh: MeshId): void {
    this.tellAbout(this.recipes.get(mesh), 'shrink');
  }

  dispose(): void {
    this.disposed = true;
    this.recipes.clear();
    this.connection?.close();
  }

  private connect(): Connection {
    if (this.disposed) throw cancelled();
    if (!this.connection?.isAlive) this.connection = new Connection(this.options);
    return this.connection;
  }

  /** Once only: a request that kills two engines is the cause. */
  private async withRestart<Result>(attempt: (connection: Connection) => Promise<Result>): Promise<Result> {
    try {
      return await attempt(this.connect());
    } catch (error) {
      if (error instanceof EngineError && error.kind === 'crashed') return attempt(this.connect());
      throw error;
    }
  }

  private inputsOf(params: { mesh?: MeshId; other?: MeshId } | object): Step['inputs'] {
    return MESH_PARAMS.flatMap((param): Step['inputs'] => {
      const id = (params as Record<string, MeshId | undefined>)[param];
      if (id === undefined) return [];
      const recipe = this.recipes.get(id);
      if (!recipe) throw new EngineError('usage', 'this mesh has been closed');
      return [[param, recipe]];
    });
  }

  private async perform(connection: Connection, step: Step, options: RunOptions): Promise<Made> {
    const params: Record<string, unknown> = { ...step.params };
    for (const [, recipe] of step.inputs) recipe.holds++;
    try {
      for (const [param, recipe] of step.inputs)
        params[param] = await this.revive(connection, recipe, options);
      return await connection.ask({ type: 'run', name: step.name, params }, options);
    } finally {
      for (const [, recipe] of step.inputs) this.letGo(recipe);
    }
  }

  private remember(
    connection: Connection,
    step: Step & Pick<Made, 'sources'>,
    made: MeshInfo,
    options: RunOptions,
  ): MeshInfo {
    const { backend, device, memoryLimit, tessellation } = options;
    const info = { ...made, id: ++this.lastId };
    const live = { connection, id: Promise.resolve(made.id) };
    this.recipes.set(info.id, {
      ...step,
      info,
      options: { backend, device, memoryLimit, tessellation },
      holds: 1,
      live,
    });
    return info;
  }

  /** The first request to need a mesh replays it, with that request's progress and cancelling. */
  private async revive(connection: Connection, recipe: Recipe, options: RunOptions): Promise<MeshId> {
    if (recipe.live?.connection !== connection)
      recipe.live = { connection, id: this.replay(connection, recipe, options) };
    const { live } = recipe;
    try {
      return await live.id;
    } catch (error) {
      if (recipe.live === live) recipe.live = undefined;
      const cancelledByAnother = isCancellation(error) && !options.signal?.aborted && connection.isAlive;
      if (cancelledByAnother) return this.revive(connection, recipe, options);
      throw error;
    }
  }

  private async replay(
    connection: Connection,
    recipe: Recipe,
    { signal, onProgress }: RunOptions,
  ): Promise<MeshId> {
    const { mesh, sources } = await this.perform(connection, recipe, {
      ...recipe.options,
      signal,
      onProgress,
    });
    const again = [{ ...mesh, id: recipe.info.id }, sources];
    if (mesh && isDeepStrictEqual(again, [recipe.info, recipe.sources])) return mesh.id;
    if (mesh) connection.tell({ type: 'release', mesh: mesh.id });
    throw new EngineError(
      'input',
      'has changed since it was opened, and the engine had to restart. Open it again.',
    );
  }

  private letGo(recipe: Recipe): void {
    if (--recipe.holds > 0) return;
    this.tellAbout(recipe, 'release');
    recipe.live = undefined;
  }

  private tellAbout(recipe: Recipe | undefined, type: 'release' | 'shrink'): void {
    const live = recipe?.live;
    live?.id.then(
      (mesh) => live.connection.tell({ type, mesh }),
      () => undefined,
    );
  }
}
