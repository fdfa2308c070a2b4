import { which } from '../lib/shell';

/** How to start another platform's Node. */
export interface Port {
  command: string[];
  env: NodeJS.ProcessEnv;
  /** The test files and folders that run where none is named. */
  usual: string[];
}

export const testFiles = (folder: string, names: string[]) =>
  names.map((name) => `${folder}/${name}.test.ts`);

export function requirePrograms(debianPackages: string, ...programs: string[]): void {
  const missing = programs.find((program) => !which(program));
  if (missing) throw new Error(`${missing} is missing. On Debian: apt-get install ${debianPackages}`);
}
