/** GLSL: studio lights that move with the camera, so that a mesh is well lit from every side. */
export const LIGHTING = /* glsl */ `
  vec3 toLinear(vec3 color) { return pow(color, vec3(2.2)); }
  vec3 toDisplay(vec3 color) { return pow(min(color, 1.0), vec3(1.0 / 2.2)); }

  // The colour is sRGB, and so is the result. The normal is in view space and faces the eye.
  vec3 lit(vec3 color, vec3 normal, vec3 toEye, float roughness, float metallic) {
    const vec3 KEY = normalize(vec3(-0.48, 0.66, 0.58));
    const vec3 FILL = normalize(vec3(0.78, -0.12, 0.42));
    vec3 albedo = toLinear(color);
    vec3 light = mix(vec3(0.075, 0.07, 0.07), vec3(0.17, 0.18, 0.2), 0.5 + 0.5 * normal.y);
    light += vec3(0.72, 0.69, 0.65) * max(dot(normal, KEY), 0.0);
    light += vec3(0.17, 0.19, 0.23) * max(dot(normal, FILL), 0.0);
    float facing = clamp(dot(normal, toEye), 0.0, 1.0);
    light += 0.2 * facing;
    float gloss = 1.0 - roughness;
    float highlight = pow(max(dot(normal, normalize(KEY + toEye)), 0.0), 12.0 + 110.0 * gloss * gloss);
    vec3 shine = mix(vec3(0.02 + 0.26 * gloss), albedo * 0.5, metallic) * highlight;
    float rim = 0.05 * pow(1.0 - facing, 3.0);
    return toDisplay(albedo * light + shine + rim);
  }

  vec3 towardEye(vec3 viewPosition) { return isOrthographic ? vec3(0, 0, 1) : normalize(-viewPosition); }

  vec3 facetNormal(vec3 viewPosition) {
    return normalize(cross(normalize(dFdx(viewPosition)), normalize(dFdy(viewPosition))));
  }
`;

/** GLSL: a fragment shader for facets of one colour. `unlit` is the share of it that shading leaves alone. */
export const facetShader = ({ roughness, unlit }: { roughness: number; unlit: number }) => /* glsl */ `
  ${LIGHTING}
  uniform vec4 color;
  varying vec3 vPosition;
  void main() {
    vec3 shade = lit(color.rgb, facetNormal(vPosition), towardEye(vPosition), float(${roughness}), 0.0);
    gl_FragColor = vec4(mix(shade, color.rgb, float(${unlit})), color.a);
  }
`;
