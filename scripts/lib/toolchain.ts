import path from 'node:path';
import { condaEnvironment } from './conda';
import { root, which } from './shell';

export interface Toolchain {
  /** The conda environment; undefined for the system's tools. */
  prefix?: string;
  cmake: string;
  ninja: string;
  compiler: string;
  /** What comes before `strip` and `objdump`. */
  binutilsPrefix: string;
  nvcc?: string;
  clangFormat?: string;
}

export const howToInstall = `Install micromamba, mamba or conda, and the build sets up its own toolchain (on linux-64).
Or install a C++20 compiler, CMake, Ninja, oneTBB and fast_float, and for CUDA the CUDA 12 toolkit:
  apt install g++ cmake ninja-build libtbb-dev libfast-float-dev`;

export function findToolchain(): Toolchain {
  const linux64 = process.platform === 'linux' && process.arch === 'x64';
  const prefix = linux64 ? condaEnvironment('toolchain', path.join(root, 'environment.yml')) : undefined;
  return prefix ? condaToolchain(prefix) : systemToolchain();
}

/** The system's ccache, else conda-forge's. Without one the build is only slower. */
export function findCcache(): string | undefined {
  const installed = which('ccache');
  const prefix = installed ? undefined : condaEnvironment('ccache', path.join(root, 'scripts/ccache.yml'));
  return prefix ? path.join(prefix, 'bin/ccache') : installed;
}

function condaToolchain(prefix: string): Toolchain {
  const tool = (name: string) => path.join(prefix, 'bin', name);
  return {
    prefix,
    cmake: tool('cmake'),
    ninja: tool('ninja'),
    compiler: tool('x86_64-conda-linux-gnu-g++'),
    binutilsPrefix: tool('x86_64-conda-linux-gnu-'),
    nvcc: tool('nvcc'),
    clangFormat: tool('clang-format'),
  };
}

function systemToolchain(): Toolchain {
  const [cmake, ninja, compiler] = [which('cmake'), which('ninja'), which('c++', 'g++', 'clang++')];
  if (!cmake || !ninja || !compiler) throw new Error(`The native toolchain is missing.\n${howToInstall}`);
  return {
    cmake,
    ninja,
    compiler,
    binutilsPrefix: '',
    nvcc: which('nvcc'),
    clangFormat: which('clang-format'),
  };
}
