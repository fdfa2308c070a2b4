import { cmakeBuild } from './cmake';
import { excessNeeds } from './linkage';
import { filesUnder, output, run } from './shell';
import { findCcache, findToolchain, howToInstall, type Toolchain } from './toolchain';

function localArchitecture(): string {
  const capabilities = output('nvidia-smi', ['--query-gpu=compute_cap', '--format=csv,noheader']);
  return capabilities?.match(/^\d+\.\d+/)?.[0].replace('.', '') ?? '90';
}

function cmakeOptions(tools: Toolchain, release: boolean) {
  const cuda = tools.nvcc !== undefined && process.env.MESHLENS_CUDA?.toLowerCase() !== 'off';
  const chosen = process.env.MESHLENS_CUDA_ARCHITECTURES;
  return {
    CMAKE_PREFIX_PATH: tools.prefix,
    CMAKE_CXX_COMPILER: tools.compiler,
    MESHLENS_CUDA: cuda ? 'ON' : 'OFF',
    ...(cuda && {
      CMAKE_CUDA_COMPILER: tools.nvcc,
      CMAKE_CUDA_HOST_COMPILER: tools.compiler,
      CMAKE_CUDA_COMPILER_LAUNCHER: findCcache(),
      CMAKE_CUDA_ARCHITECTURES: chosen || localArchitecture(),
      MESHLENS_ALL_GPUS: release && !chosen ? 'ON' : undefined,
    }),
  };
}

/** Strips the addon and oneTBB, and checks that they load wherever VS Code runs. */
function finishRelease({ binutilsPrefix }: Toolchain): void {
  const files = filesUnder(['dist/native'], /./);
  run(`${binutilsPrefix}strip`, ['--strip-unneeded', ...files]);
  const headers = output(`${binutilsPrefix}objdump`, ['-p', ...files]);
  if (!headers) throw new Error('objdump failed');
  const excess = excessNeeds(headers);
  if (excess.length > 0)
    throw new Error(
      `The addon needs ${excess.join(', ')}, which users may lack. Build it with environment.yml.`,
    );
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
  if (release) finishRelease(tools);
}
