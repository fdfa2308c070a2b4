import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

import { Python } from '../../extension/variables/python';
import { Variable } from '../../extension/variables/variable';
import { attribute, open } from '../io/support';
import { judgesPython } from '../judges';
import { startConsole } from '../vscode/python/console.cjs';

const SCRIPT = resolve('extension/variables/snapshot.py');
const POINTS = [0, 0, 0, 4, 0, 0, 0, 2, 0, 0, 0, 1, 4, 2, 0];
const CORNERS = [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3];

describe('a Python value', () => {
  let kernel: ReturnType<typeof startConsole>;
  let lastCode = '';
  async function evaluate(code: string) {
    const error = await kernel.run((lastCode = code));
    if (error) throw new Error(`${error.name}: ${error.message}`);
  }
  const python = new Python(SCRIPT, { evaluate });
  async function view(expression: string) {
    const { bytes, colourBy } = await python.snapshot(expression);
    return { ...(await open('variable.npz', { bytes })), colourBy };
  }
  async function assertMesh(expression: string, corners = CORNERS) {
    const mesh = await view(expression);
    assert.deepEqual(
      [[...mesh.positions], [...mesh.corners], mesh.warnings],
      [POINTS, corners, []],
      expression,
    );
    return mesh;
  }
  /** The large libraries are tried where the judges' environment has been given them. */
  const need = async (test: Mocha.Context, statement: string) => (await kernel.run(statement)) && test.skip();

  before(function () {
    kernel = startConsole(judgesPython(this));
    return evaluate(
      `import numpy as np\nv = np.reshape([${POINTS}], (-1, 3)) * 1.0\nf = np.reshape([${CORNERS}], (-1, 3))\n` +
        'heat = np.arange(5.0)',
    );
  });
  after(() => kernel?.end());

  it('is a mesh or a cloud in each usual arrangement', async () => {
    const meshes = [
      'v, f',
      '[v.tolist(), f.tolist()]',
      'v[None], f[None]',
      'np.asfortranarray(v), f.astype(float)',
      '{"verts": v, "triangles": f, "name": "wedge"}',
      '__import__("collections").namedtuple("M", "vertices faces")(v, f)',
      '__import__("types").SimpleNamespace(vertices=v, faces=f)',
    ];
    for (const expression of meshes) await assertMesh(expression);
    for (const expression of ['v', 'v.tolist()', 'v, None']) await assertMesh(expression, []);
  });

  it('is coloured by the values that come with it', async () => {
    const cases = { 'v, f, heat': ['heat', 'vertex', 5], 'v, f, f[:, 0] / 2': ['f[:, 0] ∕ 2', 'face', 4] };
    for (const [expression, expected] of Object.entries(cases)) {
      const mesh = await assertMesh(expression);
      const { domain, values } = attribute(mesh, mesh.colourBy);
      assert.deepEqual([mesh.colourBy, domain, values.length], expected);
    }
    assert.equal((await assertMesh('v, heat.astype(int)', [])).colourBy, 'heat.astype(int)');
    const painted = await assertMesh('v, np.uint8([[255, 0, 0]] * 5)', []);
    assert.deepEqual([...attribute(painted, 'color').values.slice(0, 4)], [1, 0, 0, 1]);
  });

  it('may be of trimesh', async () => {
    await evaluate('import trimesh\nt = trimesh.Trimesh(v, f, face_colors=[0, 255, 0], process=False)');
    assert.equal(attribute(await assertMesh('t'), 'color').domain, 'face');
    assert.equal((await assertMesh('t, heat')).colourBy, 'heat');
    await assertMesh('t.vertices, t.faces');
    await assertMesh('trimesh.PointCloud(v)', []);
    assert.equal((await view('trimesh.Scene([t, t])')).corners.length, 24);
  });

  it('may be of PyTorch', async function () {
    await need(this, 'import torch');
    await assertMesh('torch.tensor(v, requires_grad=True) * 1, torch.tensor(f)');
    await assertMesh('torch.tensor(v)[None].bfloat16()', []);
  });

  it('may be of Open3D', async function () {
    await need(this, 'import open3d as o3d');
    await evaluate(
      'o = o3d.geometry.TriangleMesh(o3d.utility.Vector3dVector(v), o3d.utility.Vector3iVector(f))',
    );
    for (const expression of ['o', 'o.vertices, o.triangles', 'o3d.t.geometry.TriangleMesh.from_legacy(o)'])
      await assertMesh(expression);
    const cloud = await assertMesh('o3d.geometry.PointCloud(o.vertices).paint_uniform_color([1, 0, 0])', []);
    assert.deepEqual([...attribute(cloud, 'color').values.slice(0, 4)], [1, 0, 0, 1]);
  });

  it('may be of PyVista', async function () {
    await need(this, 'import pyvista');
    await evaluate('p = pyvista.PolyData.from_regular_faces(v, f)\np.cell_data["stress"] = [5, 6, 7, 8]');
    const mesh = await assertMesh('p');
    assert.deepEqual([...attribute(mesh, mesh.colourBy).values], [5, 6, 7, 8]);
    await assertMesh('pyvista.PolyData(v)', []);
    assert.equal((await view('pyvista.ImageData(dimensions=(2, 2, 2))')).corners.length, 36);
  });

  const refusals = {
    'v.T': /has shape \(3, 5\), but points are \(n, 3\)\. Transpose it/,
    'v, f + 2': /"faces" row 1 refers to vertex 5/,
    'v, f.ravel()': /"faces" has shape \(12,\)/,
    'np.where(v == 1, np.nan, v), f': /"vertices" row 3 holds NaN/,
    '[[0, 0, 0], [1, 1]]': /has rows of different lengths/,
    '"wedge.stl"': /is a str, not numbers or a mesh/,
    None: /is a NoneType/,
    missing: /NameError: name 'missing' is not defined/,
  };
  for (const [expression, message] of Object.entries(refusals))
    it(`is refused with its cause: ${expression}`, () => assert.rejects(view(expression), message));

  it('is offered with the arrays that fit it', async () => {
    const offered = async (name: string) =>
      (await python.pairings(name)).map((arrays) => arrays.map((array) => array.name).join());
    assert.deepEqual(await offered('v'), ['v,f', 'v,f,heat', 'v', 'v,heat']);
    assert.deepEqual(await offered('f'), ['v,f', 'v,f,heat']);
    assert.deepEqual(await offered('(v, f)'), []);
  });

  it('travels through a private folder, and leaves neither a file nor a name behind', async () => {
    await evaluate('names = set(globals()) | {"names"}');
    const inPrivate = new Python(SCRIPT, {
      async evaluate(code) {
        const folder = /"([^"]*\.meshlens-[\w-]+\.tmp)"/.exec(code)[0];
        await evaluate(`assert __import__("os").stat(${folder}).st_mode & 0o077 == 0`);
        await evaluate(code);
      },
    });
    for (const expression of ['v, f', 'v, f, missing']) {
      const failure = await inPrivate.snapshot(expression).then(() => 'none', String);
      assert.match(failure, expression === 'v, f' ? /none/ : /NameError/);
      assert.ok(!existsSync(/"([^"]*\.meshlens-[\w-]+\.tmp)"/.exec(lastCode)[1]));
    }
    await evaluate('assert names == set(globals())');
  });

  it('is evaluated only once it has been asked for in this window, and then once for each stop', async () => {
    let evaluations = 0;
    const interpreter = { id: '', moment: 1, evaluate: (code: string) => (evaluations++, evaluate(code)) };
    const variable = new Variable('v');
    await assert.rejects(variable.read(), /earlier window/);
    variable.bind(interpreter, SCRIPT);
    await variable.read();
    const first = variable.look();
    interpreter.moment = undefined;
    await variable.read();
    assert.deepEqual([variable.look(), evaluations], [first, 1]);
  });
});
