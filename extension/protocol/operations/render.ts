import * as z from 'zod';
import { AXES } from '../mesh';
import { parseDirection, parseSize, SIDES } from '../picture';
import { planeOption } from '../plane';
import { defineOperation, typedArray } from '../table/define';
import { choice, count, flag, length, text, vec3 } from '../table/options';

const view = choice(['shaded', 'normals', 'findings', 'thickness', 'section']);

export const operations = {
  render: defineOperation({
    title: 'Render',
    summary: "Draw a PNG picture with its legend, in the panel's colours.",
    inputs: ['mesh'],
    yields: 'figures',
    options: z.strictObject({
      view: view.describe('What to show.'),
      from: text(
        'a side such as front, top or back-left-top, an axis such as -x, or a vector such as 1,2,1',
        parseDirection,
      )
        .optional()
        .describe('Where the camera is. By default in front, a little to the right and above.'),
      size: text(`a size such as 800x600, with sides of ${SIDES.least} to ${SIDES.most}`, parseSize)
        .default('800x600')
        .describe('In pixels.'),
      up: z
        .enum(AXES)
        .optional()
        .describe('The axis that is up. By default that of the file or its format: z for STL, y for OBJ.'),
      orthographic: flag().describe('Draw without perspective.'),
      plane: planeOption()
        .optional()
        .describe('Where the section view cuts. By default halfway from front to back.'),
      minWall: length('positive').optional().describe('In the thickness view, colour only what is thinner.'),
      background: choice(['dark', 'light', 'transparent']).describe('What is behind the mesh.'),
      legend: flag(true).describe(
        'The legend, the axes and the grid. Without them, the mesh fills the picture.',
      ),
      /** The share of the picture that the mesh takes. */
      fill: z.number().positive().max(1).optional(),
      /** The ball to show, in place of the whole mesh. */
      focus: z.strictObject({ centre: vec3(), radius: z.number().positive() }).optional(),
    }),
    result: z.object({
      png: typedArray('Uint8Array', 'The PNG file.'),
      width: count().describe('In pixels.'),
      height: count().describe('In pixels.'),
      view: view.unwrap().describe('What is shown.'),
      from: vec3().describe("The unit vector from the mesh to the camera, along the file's axes."),
      legend: z.string().describe('What the colours mean, in words.'),
    }),
  }),
};
