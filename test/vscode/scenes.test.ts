import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { casePath } from '../support/files';
import { type Colour, describeThoroughly, eventually, Panel, useVsCode } from './rig';

const isBlue = ([r, g, b]: Colour) => b > r + 50 && b > g + 25;
const isGold = ([r, g, b]: Colour) => r > b + 70 && g > b + 50;
const isOrange = ([r, g, b]: Colour) => r > g + 40 && g > b + 25;
const isGreen = ([r, g, b]: Colour) => g > r + 40 && g > b + 15;

describeThoroughly('CAD files and scenes in VS Code', () => {
  const window = useVsCode();
  const panel = new Panel(window);
  afterEach(() => window.closeEditors());
  after(() => window.writeFile('.vscode/settings.json', '{}'));

  const expectColours = (...kinds: ((colour: Colour) => boolean)[]) =>
    eventually(async () => {
      const picture = await panel.picture();
      for (const kind of kinds) assert.ok(picture.share(kind) > 0.003, kind.name);
    });

  it("shows a STEP assembly's parts in their colours, and follows the tolerance", async () => {
    await panel.open(window.copyFile(casePath('cad/assembly.step')));
    await panel.expectFigure('Size', /^60 × 40 × 27\.4 mm/);
    await panel.expectFigure('Triangles', /^5,606/);
    await expectColours(isBlue, isGold);
    await window.screenshotThemes('step-assembly');

    window.writeFile('.vscode/settings.json', '{ "meshlens.tessellation": "0.01mm" }');
    await panel.expectFigure('Tolerance', '0.01mm');
    await panel.expectFigure('Triangles', /^\d\d,\d{3}/);
  });

  it('shows the texture of an FBX file, and offers to save a result as GLB', async () => {
    await panel.open(window.copyFile(casePath('blender/scene.fbx')));
    await panel.expectFigure('Size', '913.8 × 347.7 × 403.8 cm');
    await expectColours(isOrange, isGreen);
    await window.screenshotThemes('textured-fbx');

    await panel.showView('Simplify');
    await window.palette('Mesh Lens: Save Result As…');
    const name = window.page.locator('.quick-input-box input');
    await eventually(async () => assert.match(await name.inputValue(), /scene-simplified\.glb$/));
    await window.chooseFile('scene-simplified.glb');
    await eventually(async () => assert.ok(existsSync(window.path('scene-simplified.glb'))));
  });
});
