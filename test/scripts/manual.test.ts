import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { extensionPage } from '../../scripts/lib/extension-page';
import { filesUnder, root } from '../../scripts/lib/shell';

const read = (file: string) => readFileSync(path.join(root, file), 'utf8');
const withoutCode = (text: string) => text.replace(/^```[^]*?^```/gm, '');
const localLinks = (text: string) =>
  [...withoutCode(text).matchAll(/\]\((?!https:)([^)]+)\)/g)].map(([, target]) => target);
const anchors = (text: string) =>
  [...withoutCode(text).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

describe('the manual', () => {
  const pages = filesUnder(['docs'], /\.md$/);

  it('has no dead link or picture', () => {
    const dead = ['README.md', ...pages].flatMap((page) =>
      localLinks(read(page)).flatMap((link) => {
        const [name, anchor] = link.split('#');
        const file = name ? path.join(path.dirname(page), name) : page;
        const alive = existsSync(path.join(root, file)) && (!anchor || anchors(read(file)).includes(anchor));
        return alive ? [] : `${page}: ${link}`;
      }),
    );
    assert.deepEqual(dead, []);
  });

  it('lists every page on its first', () => {
    const listed = ['README.md', ...localLinks(read('docs/README.md'))].map((link) =>
      path.join('docs', link),
    );
    assert.deepEqual(
      pages.filter((page) => !listed.includes(page)),
      [],
    );
  });
});

describe("the extension's page", () => {
  it('has pictures and no word on building, where the repository is published', () => {
    const page = extensionPage(read('README.md'), true);
    assert.match(page, /^!\[.*\]\(docs\/screenshots/m);
    assert.match(page, /^## Features/m);
    assert.doesNotMatch(page, /npm start/);
  });

  it('has nothing that would be dead, where it is not', () => {
    const page = extensionPage(read('README.md'), false);
    assert.deepEqual(localLinks(page), []);
    assert.doesNotMatch(page, /^!|\| !/m);
    assert.match(page, /Mesh Lens: Open Manual/);
  });
});
