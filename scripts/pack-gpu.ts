// Writes .gpu/, which runs the tests and benchmarks on a machine with a driver, but no Node and no network.
// With --release, the addon is built as for users, and has the tests' instruments besides.
import { createHash } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, readdirSync } from 'node:fs';
import { renameSync, rmSync, statSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { buildJs } from './lib/build-js';
import { buildNative } from './lib/build-native';
import { filesUnder, main, root, run, userCache } from './lib/shell';
import { bundleForStage, stageTests } from './lib/stage-tests';

const packed = path.join(root, '.gpu');
const stage = path.join(root, 'build/gpu');
const meshes = path.resolve(process.env.MESHLENS_MESHES ?? path.join(root, '../shared/meshes'));
const testFolders = ['test/ops', 'test/engine', 'test/cli'];
const sizeLimit = 58e6;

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

main(async (args) => {
  buildNative(parseArgs({ args, options: { release: { type: 'boolean' } } }).values);
  await buildJs();
  rmSync(packed, { recursive: true, force: true });
  mkdirSync(packed);

  await stageTests(stage, filesUnder(testFolders, /\.test\.ts$/));
  // They use no GPU, and there is no room for them.
  rmSync(path.join(stage, 'dist/libraries'), { recursive: true });
  await bundleForStage({ entryPoints: [`${root}/test/bench/main.ts`], outfile: `${stage}/dist/bench.js` });
  archive(path.join(packed, 'meshlens.tar.xz'), stage, 3);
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
