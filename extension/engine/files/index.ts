export { openMesh } from './open';
export { saveMesh } from './save';
