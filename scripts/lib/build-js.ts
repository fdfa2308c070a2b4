import { chmodSync, copyFileSync, cpSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import webpack, { type Configuration, type MultiStats } from 'webpack';
import { LIBRARIES } from '../../extension/engine/files/isolation/libraries';
import { recipeSchema } from '../../extension/protocol/recipe';
import { configurations } from '../../webpack.config';
import { teapot } from '../sample/teapot';
import { writeSample } from '../sample/write';
import { declarations } from './declarations';
import { writeNotices } from './notices';
import { root } from './shell';
import { FONT_FILE, typeface } from './typeface';

const compile = promisify<Configuration[], MultiStats | undefined>(webpack);

function bundledFiles({ stats }: MultiStats): string[] {
  return stats.flatMap(({ compilation }) =>
    [...compilation.fileDependencies].filter((file) => /\.([cm]?js|css)$/.test(file)),
  );
}

/** Returns the files that it copied. */
function copyLibraries(): string[] {
  return Object.entries(LIBRARIES).flatMap(([name, files]) =>
    files.map((file) => {
      const source = path.join(root, 'node_modules', name, file);
      cpSync(source, path.join(root, 'dist/libraries', name, path.basename(file)));
      return source;
    }),
  );
}

/** Bundles the extension, the engine process, the command line, the library and the webview into dist/, and writes the sample. */
export async function buildJs({ release = false } = {}): Promise<void> {
  if (release) rmSync(path.join(root, 'dist/chunks'), { recursive: true, force: true });
  const stats = await compile(configurations(release));

  if (stats?.hasErrors() || stats?.hasWarnings()) console.error(stats.toString('errors-warnings'));
  if (stats?.hasErrors()) throw new Error('webpack failed');

  // Draco's loader reads these from beside the chunk that it is in.
  for (const name of ['draco_decoder_gltf.wasm', 'draco_encoder.wasm'])
    copyFileSync(require.resolve(`draco3dgltf/${name}`), path.join(root, 'dist/chunks', name));
  const libraries = copyLibraries();
  copyFileSync(path.join(root, 'extension/variables/snapshot.py'), path.join(root, 'dist/snapshot.py'));
  writeFileSync(path.join(root, 'dist/recipe.schema.json'), JSON.stringify(recipeSchema()));
  writeFileSync(path.join(root, 'dist/library/index.d.ts'), await declarations());
  writeFileSync(path.join(root, 'dist/typeface.json'), JSON.stringify(typeface()));
  const cli = path.join(root, 'dist/cli.js');
  if (existsSync(cli)) chmodSync(cli, 0o755);
  writeSample(teapot());
  if (release && stats) writeNotices([...bundledFiles(stats), ...libraries, FONT_FILE]);
}
