// What `import ... from 'meshlens'` gives. scripts/lib/declarations.ts writes its types.
export { MeshLensError } from './errors';
export { open } from './mesh';
