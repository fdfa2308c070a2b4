/** Each back end has its own version of what is defined here. */
const PER_BACKEND = /^native\/exec\/(cpu|cuda)\//;
const OPENING =
  /^namespace ([\w:]+) \{|^(?:struct|class|enum class) (?:alignas\(\d+\) )?(\w+)(?: :[^;{]*)? \{/gm;

/** A message for each type that two headers define. The linker would take one's code for the other's, in silence. */
export function typesDefinedTwice(headers: [file: string, text: string][]): string[] {
  const homes = new Map<string, string>();
  const twice: string[] = [];
  for (const [file, text] of headers.filter(([file]) => !PER_BACKEND.test(file))) {
    let within = '';
    for (const [, namespace, type] of text.matchAll(OPENING)) {
      if (namespace) within = `${namespace}::`;
      else if (homes.has(within + type))
        twice.push(`${file}: ${type} is also defined in ${homes.get(within + type)}`);
      else homes.set(within + type, file);
    }
  }
  return twice;
}
