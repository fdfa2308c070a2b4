// Starts the TypeScript beside it. For a machine without tsx, `npm run pack:gpu` puts a bundle in this file's place.
import('tsx').then(() => import('./instrumented-process.ts'));
