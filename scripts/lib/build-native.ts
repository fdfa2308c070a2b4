import { cmakeBuild } from './cmake';
import { output, which } from './shell';
import { findToolchain, howToInstall, type Toolchain } from './toolchain';

/** Machine code from Pascal to Blackwell. Only the newest has PTX too: an older driver rejects newer PTX. */
const releaseArchitectures = '60-real;70-real;75-real;80-real;90-real;100-real;120';

function cudaArchitectures(release: boolean): string {
  if (process.env.MESHLENS_CUDA_ARCHITECTURES) return process.env.MESHLENS_CUDA_ARCHITECTURES;
  if (release) return releaseArchitectures;
  const capabilities = output('nvidia-smi', ['--query-gpu=compute_cap', '--format=csv,noheader']);
  return capabilities?.match(/^\d+\.\d+/)?.[0].replace('.', '') ?? '90';
}

function cmakeOptions(tools: Toolchain, release: boolean) {
  const cuda = tools.nvcc !== undefined && process.env.MESHLENS_CUDA?.toLowerCase() !== 'off';
  return {
    CMAKE_PREFIX_PATH: tools.prefix,
    CMAKE_CXX_COMPILER: tools.compiler,
    MESHLENS_CUDA: cuda ? 'ON' : 'OFF',
    ...(cuda && {
      CMAKE_CUDA_COMPILER: tools.nvcc,
      CMAKE_CUDA_HOST_COMPILER: tools.compiler,
      CMAKE_CUDA_COMPILER_LAUNCHER: which('ccache'),
      CMAKE_CUDA_ARCHITECTURES: cudaArchitectures(release),
    }),
  };
}

/** Builds the addon into dist/native. A release has its own build folder, so the two stay incremental. */
export function buildNative({ release = false } = {}): void {
  const tools = findToolchain();
  cmakeBuild({
    tools,
    folder: release ? 'build/native-release' : 'build/native',
    options: cmakeOptions(tools, release),
    destination: 'dist/native',
    advice: tools.prefix ? undefined : `The system's toolchain is incomplete.\n${howToInstall}`,
  });
}
