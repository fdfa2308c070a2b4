import type { MeshId, MeshInfo } from '../mesh';

export interface RepairOperations {
  repair: { params: { mesh: MeshId }; result: { mesh: MeshInfo } };
}
