// The build and its tests in a folder of their own, where any Node can run them without tsx or node_modules.
import { copyFileSync, cpSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { build, type BuildOptions, type Plugin } from 'esbuild';
import { filesUnder, root } from './shell';

/** What the tests' libraries look for in the folder of the file that they are in. */
const BESIDE_THE_BUNDLE = [
  'gltfpack/library.wasm',
  'draco3dgltf/draco_decoder_gltf.wasm',
  'draco3dgltf/draco_encoder.wasm',
];

/** Gives each bundled source file the __dirname that it has in a checkout at the working directory. */
const keepDirname: Plugin = {
  name: 'keep-dirname',
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$/ }, ({ path: file }) => {
      const folder = `(process.cwd() + ${JSON.stringify(`/${path.relative(root, path.dirname(file))}`)})`;
      return { contents: readFileSync(file, 'utf8').replaceAll('__dirname', folder), loader: 'ts' };
    });
  },
};

export const bundleForStage = (options: BuildOptions) =>
  build({
    bundle: true,
    platform: 'node',
    plugins: [keepDirname],
    logLevel: 'error',
    define: { 'import.meta.url': 'bundleUrl' },
    banner: { js: `const bundleUrl = require('node:url').pathToFileURL(__filename).href;` },
    ...options,
  });

/** Fills `stage` anew. In it, `node dist/tests.js` runs the test files. */
export async function stageTests(stage: string, testFiles: string[]): Promise<void> {
  rmSync(stage, { recursive: true, force: true });
  const fixtures = filesUnder(['test'], /(?<!\.ts)$/);
  for (const entry of ['bin', 'dist', 'media/sample.ply', 'package.json', ...fixtures]) {
    cpSync(path.join(root, entry), path.join(stage, entry), { recursive: true, dereference: true });
  }
  const loaders = testFiles.map((file) => `'${file}': () => require('./${file}')`);
  const contents = `require('./scripts/lib/run-bundled-tests').runTests({ ${loaders.join(', ')} });`;
  await bundleForStage({ stdin: { contents, resolveDir: root }, outfile: `${stage}/dist/tests.js` });
  for (const file of BESIDE_THE_BUNDLE)
    copyFileSync(path.join(root, 'node_modules', file), path.join(stage, 'dist', path.basename(file)));
  const engine = 'test/support/instrumented-process';
  await bundleForStage({ entryPoints: [`${root}/${engine}.ts`], outfile: `${stage}/${engine}.cjs` });
}
