// The README as the extension's page. VS Code shows a picture or follows a link there only if it has a web address, and
// not if it is a file of the package or a data URL.

const BUILDING = /^## From source\n[^]*?(?=^## )/m;
const LOCAL_PICTURE = /^!\[[^\]]*\]\((?!https:)[^)]*\)\n\n/gm;
const LOCAL_LINK = /\[([^\]]*)\]\((?!https:|#)[^)]*\)/g;

/** Where the repository is `published`, vsce gives addresses to pictures and links. Otherwise none may be left dead. */
export function extensionPage(readme: string, published: boolean): string {
  const page = readme.replace(BUILDING, '');
  return published ? page : page.replace(LOCAL_PICTURE, '').replace(LOCAL_LINK, '$1');
}
