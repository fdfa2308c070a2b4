import { existsSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { output, root, run, which } from './shell';
import { findToolchain, howToInstall, type Toolchain } from './toolchain';

/** Machine code from Pascal to Blackwell. Only the newest has PTX too: an older driver rejects newer PTX. */
const releaseArchitectures = '60-real;70-real;75-real;80-real;90-real;100-real;120';

function cudaArchitectures(release: boolean): string {
  if (process.env.MESHLENS_CUDA_ARCHITECTURES) return process.env.MESHLENS_CUDA_ARCHITECTURES;
  if (release) return releaseArchitectures;
  const capabilities = output('nvidia-smi', ['--query-gpu=compute_cap', '--format=csv,noheader']);
  return capabilities?.match(/^\d+\.\d+/)?.[0].replace('.', '') ?? '90';
}

function cmakeOptions(tools: Toolchain, release: boolean): string[] {
  const cuda = tools.nvcc !== undefined && process.env.MESHLENS_CUDA?.toLowerCase() !== 'off';
  const ccache = which('ccache');
  const options = {
    CMAKE_BUILD_TYPE: 'Release',
    CMAKE_MAKE_PROGRAM: tools.ninja,
    CMAKE_PREFIX_PATH: tools.prefix,
    CMAKE_CXX_COMPILER: tools.compiler,
    CMAKE_CXX_COMPILER_LAUNCHER: ccache,
    CMAKE_EXPORT_COMPILE_COMMANDS: 'ON',
    CMAKE_INSTALL_MESSAGE: 'NEVER',
    NODE_MODULES: realpathSync(path.join(root, 'node_modules')),
    MESHLENS_CUDA: cuda ? 'ON' : 'OFF',
    ...(cuda && {
      CMAKE_CUDA_COMPILER: tools.nvcc,
      CMAKE_CUDA_HOST_COMPILER: tools.compiler,
      CMAKE_CUDA_COMPILER_LAUNCHER: ccache,
      CMAKE_CUDA_ARCHITECTURES: cudaArchitectures(release),
    }),
  };
  return Object.entries(options).flatMap(([name, value]) => (value ? [`-D${name}=${value}`] : []));
}

/** Builds the addon into dist/native. A release has its own build folder, so the two stay incremental. */
export function buildNative({ release = false } = {}): void {
  const tools = findToolchain();
  const folder = path.join(root, 'build', release ? 'native-release' : 'native');
  const env = {
    ...process.env,
    PATH: [path.dirname(tools.cmake), process.env.PATH].join(path.delimiter),
    // Paths relative to the checkout let ccache hit across clones.
    CCACHE_BASEDIR: root,
    CCACHE_NOHASHDIR: '1',
    CCACHE_DEPEND: '1',
  };

  const options = cmakeOptions(tools, release);
  const stamp = path.join(folder, 'options.txt');
  if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== options.join('\n')) {
    rmSync(path.join(folder, 'CMakeCache.txt'), { force: true });
    rmSync(stamp, { force: true });
    const quiet = ['--log-level=WARNING', '--no-warn-unused-cli'];
    try {
      run(tools.cmake, ['-S', 'native', '-B', folder, '-G', 'Ninja', ...quiet, ...options], { env });
    } catch (error) {
      if (tools.prefix) throw error;
      throw new Error(`The system's toolchain is incomplete.\n${howToInstall}`, { cause: error });
    }
    writeFileSync(stamp, options.join('\n'));
  }

  const jobs = process.env.CMAKE_BUILD_PARALLEL_LEVEL ?? String(availableParallelism());
  run(tools.cmake, ['--build', folder, '--parallel', jobs], { env });
  run(tools.cmake, ['--install', folder, '--prefix', path.join(root, 'dist/native')], {
    env,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
}
