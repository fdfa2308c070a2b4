import { which } from '../lib/shell';

/** How to start another platform's Node. */
export interface Port {
  command: string[];
  env: NodeJS.ProcessEnv;
  /** For the tests, before the user's own. */
  testArguments: string[];
}

export function requirePrograms(debianPackages: string, ...programs: string[]): void {
  const missing = programs.find((program) => !which(program));
  if (missing) throw new Error(`${missing} is missing. On Debian: apt-get install ${debianPackages}`);
}
