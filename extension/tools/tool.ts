// What a tool is, and what one call of it works with.
import * as z from 'zod';
import type { StepEngine } from '../engine/steps';
import type { MeshEngine, Outcome, RunOptions } from '../protocol/engine';
import { at } from '../protocol/errors';
import { MESH_EXTENSIONS } from '../protocol/formats';
import type { MeshId, MeshInfo } from '../protocol/mesh';
import type { OperationName, Params } from '../protocol/operations';
import type { Options, Query } from '../protocol/table/define';
import { unit } from '../protocol/table/options';
import { fileToRead } from './roots';

export interface Tool<Given extends Options = Options> extends Pick<Query, 'alternatives'> {
  title: string;
  /** For the model: what it does, when to use it, and what comes back. */
  description: string;
  options: Given;
  /** What a call would write, for a user to approve. Absent where the tool only reads. */
  writes?(input: z.output<Given>): string;
  perform(input: z.output<Given>, call: ToolCall): Promise<{ fields: object; png?: Uint8Array }>;
}

export const defineTool = <Given extends Options>(tool: Tool<Given>): Tool => tool;

export const pathOption = (description: string) => z.string().min(1).meta({ kind: 'file', description });

/** Every tool takes these. */
export const meshOptions = z.strictObject({
  path: pathOption(
    `The mesh (${MESH_EXTENSIONS.join(', ')}), absolute or relative to the first workspace folder.`,
  ),
  assumeUnit: unit().optional().describe('The unit of files whose format has none, such as STL.'),
});

/** Where tools run: in VS Code, or in `meshlens mcp`. */
export interface Workplace {
  engine: MeshEngine;
  /** The folders that may be read and written. Relative paths start at the first. */
  roots: string[];
  options: RunOptions;
  /** The user's own choice, which the call's outranks. */
  assumeUnit?: string;
}

/** One call's requests to the engine, with the warnings that they gave and the meshes that they made. */
export class ToolCall implements StepEngine {
  readonly warnings = new Set<string>();
  readonly roots: string[];
  private readonly meshes = new Set<MeshId>();

  constructor(
    private readonly workplace: Workplace,
    readonly assumeUnit = workplace.assumeUnit,
  ) {
    this.roots = workplace.roots;
  }

  open(reference: string): Promise<MeshInfo> {
    return at(reference, async () => {
      const path = await fileToRead(this.roots, reference);
      return (await this.run('open', { path, sideFileRoots: this.roots, assumeUnit: this.assumeUnit })).mesh;
    });
  }

  async run<Name extends OperationName>(name: Name, params: Params<Name>): Promise<Outcome<Name>> {
    const outcome = await this.workplace.engine.run(name, params, this.workplace.options);
    for (const warning of outcome.warnings) this.warnings.add(warning);
    const { mesh } = outcome as { mesh?: MeshInfo };
    if (mesh) this.meshes.add(mesh.id);
    return outcome;
  }

  release(mesh: MeshId): void {
    if (this.meshes.delete(mesh)) this.workplace.engine.release(mesh);
  }

  releaseAll(): void {
    for (const mesh of this.meshes) this.release(mesh);
  }
}
