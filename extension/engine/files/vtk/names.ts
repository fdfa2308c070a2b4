// What the reader and the writer of VTP and VTU agree on.

/** A piece's lists of cells. Each has its count in the attribute "NumberOf" and its name. */
export const CELL_LISTS = { PolyData: ['Verts', 'Lines', 'Strips', 'Polys'], UnstructuredGrid: ['Cells'] };

/**
 * VTK has no parts, so a field of this name numbers them. An array of the whole file carries each one's name in its
 * own, since meshio refuses arrays of text.
 */
export const PART_FIELD = 'part';
export const partArrayName = (index: number, name: string) => `part ${index}: ${name}`;
export const PART_ARRAY = /^part (\d+): (.*)$/s;
