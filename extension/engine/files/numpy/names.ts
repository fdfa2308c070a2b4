/** The names that arrays usually go by in a .npz file, in any letter case. The first of each is the one written. */
export const NAMES = {
  vertices: ['vertices', 'verts', 'v', 'points', 'positions', 'xyz', 'surface', 'arr_0'],
  faces: ['faces', 'triangles', 'f', 'tris', 'arr_1'],
  normal: {
    vertex: ['normals', 'vertex_normals', 'vn', 'surface_normal'],
    face: ['face_normals', 'triangle_normals'],
  },
  color: {
    vertex: ['colors', 'colours', 'vertex_colors', 'rgb'],
    face: ['face_colors', 'face_colours'],
  },
  uv: { vertex: ['uv', 'uvs'], face: [] as string[] },
};

/** Where there are as many faces as vertices, this before its name makes a property one of faces. */
export const OF_FACES = 'face_';
