// Writes .gpu/, which runs the tests and benchmarks on a machine with a driver, but no Node and no network.
// With --release, the addon is built as for users, and has the tests' instruments besides.
import { createHash } from 'node:crypto';
import { copyFileSync, cpSync, existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { renameSync, rmSync, statSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { build, type BuildOptions, type Plugin } from 'esbuild';
import { buildJs } from './lib/build-js';
import { buildNative } from './lib/build-native';
import { filesUnder, main, root, run, userCache } from './lib/shell';

const packed = path.join(root, '.gpu');
const stage = path.join(root, 'build/gpu');
const meshes = path.resolve(process.env.MESHLENS_MESHES ?? path.join(root, '../shared/meshes'));
const testFolders = ['test/ops', 'test/engine', 'test/cli'];
const sizeLimit = 54e6;

function archive(file: string, folder: string, level: number): void {
  const env = { ...process.env, XZ_OPT: `-${level} -T0` };
  run('tar', ['-cJhf', file, '-C', folder, '.'], { env });
}

/** Packs what seldom changes once: `fill` copies it into a folder, and `key` tells when it has changed. */
function addCached(name: string, key: string, fill: (folder: string) => void): void {
  const hash = createHash('sha256').update(key).digest('hex').slice(0, 12);
  const file = path.join(userCache, `${name}-${hash}.tar.xz`);
  if (!existsSync(file)) {
    console.log(`Packing ${name} (once)`);
    const folder = `${file}.${process.pid}`;
    mkdirSync(folder, { recursive: true });
    fill(folder);
    archive(`${folder}.part`, folder, 3);
    renameSync(`${folder}.part`, file);
    rmSync(folder, { recursive: true });
  }
  copyFileSync(file, path.join(packed, `${name}.tar.xz`));
}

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

async function bundleTestsAndBenchmarks(): Promise<void> {
  const options: BuildOptions = {
    bundle: true,
    platform: 'node',
    plugins: [keepDirname],
    logLevel: 'error',
    define: { 'import.meta.url': 'bundleUrl' },
    banner: { js: `const bundleUrl = require('node:url').pathToFileURL(__filename).href;` },
  };
  const loaders = filesUnder(testFolders, /\.test\.ts$/).map((f) => `'${f}': () => require('./${f}')`);
  const contents = `require('./scripts/gpu/run-tests').runTests({ ${loaders.join(', ')} });`;
  await build({ ...options, stdin: { contents, resolveDir: root }, outfile: `${stage}/dist/tests.js` });
  await build({ ...options, entryPoints: [`${root}/test/bench/main.ts`], outfile: `${stage}/dist/bench.js` });
  // It looks for this beside the bundle that it is in.
  copyFileSync(path.join(root, 'node_modules/gltfpack/library.wasm'), `${stage}/dist/library.wasm`);
  const engine = 'test/support/instrumented-process';
  await build({ ...options, entryPoints: [`${root}/${engine}.ts`], outfile: `${stage}/${engine}.cjs` });
}

main(async (args) => {
  buildNative(parseArgs({ args, options: { release: { type: 'boolean' } } }).values);
  await buildJs();
  for (const folder of [packed, stage]) {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
  }

  const fixtures = filesUnder(['test'], /(?<!\.ts)$/);
  for (const entry of ['dist', 'media/sample.ply', 'package.json', ...fixtures]) {
    cpSync(path.join(root, entry), path.join(stage, entry), { recursive: true, dereference: true });
  }
  // They use no GPU, and there is no room for them.
  rmSync(path.join(stage, 'dist/libraries'), { recursive: true });
  await bundleTestsAndBenchmarks();
  archive(path.join(packed, 'meshlens.tar.xz'), stage, 1);
  copyFileSync(path.join(__dirname, 'gpu/run.sh'), path.join(packed, 'run.sh'));

  const node = process.execPath;
  addCached('node', node + process.version, (folder) => copyFileSync(node, path.join(folder, 'node')));
  if (existsSync(meshes)) {
    const files = filesUnder([meshes], /./);
    const key = files.map((file) => `${path.relative(meshes, file)} ${statSync(file).size}`).join();
    addCached('meshes', key, (folder) => symlinkSync(meshes, path.join(folder, 'meshes')));
  } else {
    console.log(`${meshes} is missing, so the tests that need public meshes will be skipped.`);
  }

  const size = readdirSync(packed).reduce((sum, file) => sum + statSync(path.join(packed, file)).size, 0);
  if (size > sizeLimit) throw new Error(`.gpu/ is ${size} bytes, over its limit of ${sizeLimit}`);
  console.log(`Wrote .gpu/ (${(size / 1e6).toFixed(1)} MB). Copy it over and run: bash .gpu/run.sh test`);
});
