import { isCancellation } from '../../protocol/errors';
import { introducedDefects } from '../../protocol/findings';
import type { MeshId, MeshInfo } from '../../protocol/mesh';
import type { Result } from '../../protocol/operations';
import type { HostCall } from '../host-call';
import type { MeshOutline } from './losses';

/**
 * Any text file gives doubles, which not every program reads. They are needed only where floats would move a
 * vertex visibly, or give the mesh a defect.
 */
export async function needsDoubles(
  call: HostCall,
  mesh: MeshId,
  { fitsFloat, faces }: MeshOutline,
): Promise<boolean> {
  if (!fitsFloat) return true;
  const rounded = faces > 0 && (await call.run<{ mesh: MeshInfo } | null>('narrowed', { mesh }));
  if (!rounded) return false;
  const inspect = async (id: MeshId) =>
    (await call.run<Result<'inspect'>>('inspect', { mesh: id })).inspection;
  try {
    return introducedDefects(await inspect(mesh), await inspect(rounded.mesh.id)).length > 0;
  } catch (error) {
    // A check that fails, as for lack of memory, must not cost the user the file.
    if (isCancellation(error)) throw error;
    return true;
  }
}
