// The legend and the axes, in the corners where the panel has them. Lengths are in the panel's pixels.
import type { Legend, Swatch } from '../../protocol/color-scale';
import { AXES } from '../../protocol/mesh';
import { mix, type Rgba, rgba } from '../../protocol/palette';
import { axisVector } from '../../protocol/picture';
import { type Basis, turned } from './camera';
import type { Canvas, Point } from './canvas';
import { drawText, widthOf } from './text';

export interface Caption extends Legend {
  /** A quieter line at the end. */
  note?: string;
  /** The share of the surface in each of the bar's steps. */
  histogram?: number[];
}

export interface Theme {
  background: Rgba;
  box: Rgba;
  border: Rgba;
  text: Rgba;
  muted: Rgba;
}

const [FONT, LINE, MARGIN, PADDING] = [12, 17, 10, 9];
const BAR = { width: 190, height: 10, histogram: 26 };
const CHIP = { side: 10, room: 15, gap: 12 };
const AXIS = {
  arm: 24,
  knob: 7.5,
  room: 76,
  colors: ['#f2695c', '#7fc24f', '#5aa2f5'].map((hex) => rgba(hex)),
};
/** Swatches wrap at this width. */
const WIDEST = 340;

/** A strip of the legend. */
interface Row {
  width: number;
  height: number;
  draw(left: number, top: number, width: number): void;
}

/** `height` is how far up from the picture's bottom it reaches, in pixels. */
export function layOutLegend(canvas: Canvas, caption: Caption, theme: Theme, scale: number) {
  const { title, bar, swatches = [], note, histogram } = caption;
  const room = Math.min(WIDEST, canvas.pixels.width / scale - 2 * (MARGIN + PADDING) - AXIS.room);
  const box = (left: number, top: number, width: number, height: number, color: Rgba, radius = 0) =>
    canvas.box(
      Math.round(left * scale),
      Math.round(top * scale),
      Math.round(width * scale),
      Math.round(height * scale),
      color,
      radius * scale,
    );
  const write = (text: string, left: number, top: number, color: Rgba) =>
    drawText(canvas, text, [left * scale, (top + LINE / 2) * scale], FONT * scale, color);
  const ends = ([first, last]: string[], color: Rgba): Row => ({
    width: widthOf(last ? `${first}  ${last}` : first, FONT),
    height: LINE,
    draw(left, top, width) {
      write(first, left, top, color);
      if (last) write(last, left + width - widthOf(last, FONT), top, color);
    },
  });

  const rows = title ? [ends([title], theme.text)] : [];
  if (histogram?.some((share) => share > 0)) {
    const draw: Row['draw'] = (left, top, width) =>
      histogram.forEach((share, bin) => {
        const height =
          share && Math.max(1, Math.round(BAR.histogram * Math.sqrt(share / Math.max(...histogram))));
        const step = width / histogram.length;
        box(left + bin * step, top + 2 + BAR.histogram - height, step - 1, height, theme.muted);
      });
    rows.push({ width: 0, height: BAR.histogram + 2, draw });
  }
  if (bar) {
    const { min, max, colorAt } = bar.scale;
    const draw: Row['draw'] = (left, top, width) => {
      for (let x = 0, steps = Math.round(width * scale); x < steps; x++)
        box(
          left + x / scale,
          top + 2,
          1 / scale,
          BAR.height,
          colorAt(min + ((max - min) * (x + 0.5)) / steps),
        );
    };
    rows.push({ width: Math.min(BAR.width, room), height: BAR.height + 4, draw }, ends(bar.ends, theme.text));
    if (bar.words) rows.push(ends(bar.words, theme.muted));
  }
  const widthOfSwatch = ({ label }: Swatch) => CHIP.room + widthOf(label, FONT) + CHIP.gap;
  const widthOfLine = (line: Swatch[]) =>
    line.reduce((sum, swatch) => sum + widthOfSwatch(swatch), -CHIP.gap);
  const lines: Swatch[][] = [];
  for (const swatch of swatches) {
    if (lines.length === 0 || widthOfLine([...lines.at(-1)!, swatch]) > room) lines.push([]);
    lines.at(-1)!.push(swatch);
  }
  for (const line of lines) {
    const draw: Row['draw'] = (left, top) => {
      for (const swatch of line) {
        const chipTop = top + (LINE - CHIP.side) / 2;
        box(left, chipTop, CHIP.side, CHIP.side, theme.border, 2);
        box(left, chipTop, CHIP.side, CHIP.side, swatch.color, 2);
        const corner = (x: number, y: number): Point => [
          (left + x * CHIP.side) * scale,
          (chipTop + y * CHIP.side) * scale,
        ];
        if (swatch.striped)
          canvas.line(corner(0.15, 0.2), corner(0.85, 0.9), scale, mix(swatch.color, [0, 0, 0, 1], 0.35));
        write(swatch.label, left + CHIP.room, top, theme.text);
        left += widthOfSwatch(swatch);
      }
    };
    rows.push({ width: widthOfLine(line), height: LINE, draw });
  }
  if (note) rows.push(ends([note], theme.muted));

  const width = Math.max(...rows.map((row) => row.width));
  const height = rows.reduce((sum, row) => sum + row.height, 0) + 1.5 * PADDING;
  const draw = () => {
    let top = canvas.pixels.height / scale - MARGIN - height;
    box(MARGIN - 1, top - 1, width + 2 * PADDING + 2, height + 2, theme.border, 6);
    box(MARGIN, top, width + 2 * PADDING, height, theme.box, 5);
    top += 0.75 * PADDING;
    for (const row of rows) {
      row.draw(MARGIN + PADDING, top, width);
      top += row.height;
    }
  };
  return { height: (height + MARGIN) * scale, draw };
}

/** The file's axes as the camera sees them. */
export function drawAxes(canvas: Canvas, basis: Basis, scale: number): void {
  const { width, height } = canvas.pixels;
  const centre: Point = [width - (AXIS.room / 2 + 4) * scale, height - (AXIS.room / 2 + 4) * scale];
  const arms = AXES.map((axis, k) => ({
    label: axis.toUpperCase(),
    color: AXIS.colors[k],
    view: turned(basis, axisVector(axis)),
  }));
  for (const { label, color, view } of arms.sort((a, b) => a.view[2] - b.view[2])) {
    const end: Point = [centre[0] + view[0] * AXIS.arm * scale, centre[1] - view[1] * AXIS.arm * scale];
    canvas.line(centre, end, scale, color);
    canvas.line(end, end, AXIS.knob * scale, color);
    drawText(canvas, label, [end[0] - widthOf(label, 10 * scale) / 2, end[1]], 10 * scale, rgba('#15171a'));
  }
}
