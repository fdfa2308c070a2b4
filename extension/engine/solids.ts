import type { MeshId, MeshInfo } from '../protocol/mesh';
import { OPERATIONS, type Result } from '../protocol/operations';
import { completeParams } from './params';
import type { Request } from './request';

/** The solids that `toSolid` measures to. Each lasts as long as its mesh, since a section is dragged through it. */
export class Solids {
  private readonly made = new Map<MeshId, MeshId>();

  constructor(private readonly meshes: Map<MeshId, MeshInfo>) {}

  /** `params`, with the solid in place of the mesh where they ask for that. */
  async substitute(request: Request, params: { mesh?: MeshId; toSolid?: boolean }): Promise<object> {
    const { mesh, toSolid } = params;
    if (!toSolid || mesh === undefined) return params;
    if (!this.made.has(mesh)) {
      const options = completeParams(OPERATIONS, this.meshes, 'solidify', { mesh });
      const alone = (await request.documentOf(mesh)?.standalone?.(request, mesh)) ?? mesh;
      const solid = (await request.run<Result<'solidify'>>('solidify', { ...options, mesh: alone })).mesh;
      request.made.delete(solid.id);
      this.meshes.set(solid.id, solid);
      this.made.set(mesh, solid.id);
    }
    return { ...params, mesh: this.made.get(mesh) };
  }

  /** Returns the mesh's solid, if it has one, for the caller to release. */
  forget(mesh: MeshId): MeshId[] {
    const solid = this.made.get(mesh);
    this.made.delete(mesh);
    return solid === undefined ? [] : [solid];
  }
}
