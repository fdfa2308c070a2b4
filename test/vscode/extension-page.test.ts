import assert from 'node:assert/strict';
import path from 'node:path';
import { root } from '../../scripts/lib/shell';
import { describeThoroughly, eventually, requireVsCode } from './rig';
import { Installation } from './rig/installation';
import { Window } from './rig/window';

/** The browser's requests for it are answered from the checkout. */
const REPOSITORY = 'https://repository.example/meshlens';

describeThoroughly("the installed extension's page", () => {
  let installation: Installation;
  before(async function () {
    requireVsCode(this);
    installation = await Installation.start({ repository: REPOSITORY });
  });
  after(() => installation?.stop());

  it('has its pictures and links from the repository', async function () {
    this.timeout(300_000);
    const window = await new Window().open(installation);
    await window.page.context().route(`${REPOSITORY}/raw/**`, (route) =>
      route.fulfill({
        path: path.join(
          root,
          route
            .request()
            .url()
            .replace(/.*\/raw\/\w+/, ''),
        ),
      }),
    );
    await window.palette('Extensions: Show Installed Extensions');
    await window.page.locator('.extension-list-item').getByText('Mesh Lens', { exact: true }).click();
    const link = window.panel.getByRole('link', { name: 'The manual' });
    assert.match(
      await link.getAttribute('href'),
      /^https:\/\/repository\.example\/meshlens\/blob\/\w+\/docs\/README\.md$/,
    );
    await eventually(async () => {
      const widths = await window.panel
        .locator('img')
        .evaluateAll((all) => all.map((image) => image.naturalWidth));
      assert.ok(widths.length >= 3 && widths.every((width) => width > 0), `${widths}`);
    });
    await window.screenshotThemes('extension-page');
  });
});
