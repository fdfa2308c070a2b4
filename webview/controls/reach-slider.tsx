import { formatNumber } from '../format';
import { Slider } from './slider';

interface ReachSliderProps {
  /** The reach that suits the data, about which the slider ranges. */
  usual: number;
  value: number;
  suffix: string | undefined;
  onChange(value: number): void;
}

/** Sets the value at which a colour scale ends. */
export function ReachSlider({ usual, value, suffix, onChange }: ReachSliderProps) {
  return (
    <Slider
      label="Colours end at"
      tip="Values beyond it take the colour at that end of the scale"
      min={usual / 100}
      max={usual * 4}
      limits={[usual / 1e4, usual * 1e4]}
      logarithmic
      suffix={suffix}
      format={(reach) => formatNumber(reach, 3)}
      value={value}
      onChange={(reach) => onChange(Number(reach.toPrecision(3)))}
    />
  );
}
