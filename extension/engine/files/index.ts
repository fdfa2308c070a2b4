export { openMesh } from './open';
export { inspectAs, saveMesh } from './save';
