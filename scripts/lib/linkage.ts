/** What the addon and oneTBB may need from a user's system: what VS Code's server itself needs, or less. */
const newestVersions: Record<string, string> = { GLIBC: '2.28', GLIBCXX: '3.4.25', CXXABI: '1.3.11' };
const libraries = /^(ld-linux-x86-64|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+|tbb))\.so/;

/** The libraries and symbol versions in the output of `objdump -p` that the oldest supported system lacks. */
export function excessNeeds(headers: string): string[] {
  const needed = [...headers.matchAll(/^\s*NEEDED\s+(\S+)/gm)].map(([, name]) => name);
  const versions = [...headers.matchAll(/\b(GLIBC|GLIBCXX|CXXABI)_([\d.]+)/g)].filter(
    ([, family, version]) => version.localeCompare(newestVersions[family], 'en', { numeric: true }) > 0,
  );
  return [...needed.filter((name) => !libraries.test(name)), ...versions.map(([whole]) => whole)];
}
