// Defines: POINTS, NORMALS, COLORS, UVS with COLOR_MAP, EMISSIVE_MAP and NORMAL_MAP, MASK, BLEND, UNLIT,
// CORNERS (triangles share no vertices), WIREFRAME, LAYER (its width) with LAYER_ON_FACES and TILES,
// CUT, GHOST, FOCUS (1 draws only what is in the ball, and -1 only what is not).
import { COLOR_SCALE, LAYER_VALUES } from '../layers/shader';
import { TILE_CORNER, TILE_VALUE, TILE_VARYINGS } from '../layers/tiles';
import { LIGHTING } from './lighting';

const VARYINGS = /* glsl */ `
  varying vec3 vPosition;
  varying vec3 vNormal;
  varying vec4 vColor;
  varying vec2 vUv;
  varying vec3 vEdges;
  varying vec3 vLayer;
  varying float vMissing;
  #ifdef TILES
    ${TILE_VARYINGS}
  #endif
`;

export const SURFACE_VERTEX = /* glsl */ `
  ${VARYINGS}
  ${LAYER_VALUES}
  #ifdef TILES
    ${TILE_CORNER}
  #endif
  attribute vec2 packedNormal;
  attribute vec4 rgba;
  attribute float diagonals;
  attribute uint vertexIndex;
  uniform float pointSize;

  vec3 fromOctahedral(vec2 p) {
    vec3 n = vec3(p, 1.0 - abs(p.x) - abs(p.y));
    if (n.z < 0.0) n.xy = (1.0 - abs(n.yx)) * mix(vec2(-1), vec2(1), step(0.0, n.xy));
    return n;
  }

  void main() {
    vec4 view = modelViewMatrix * vec4(position, 1.0);
    vPosition = view.xyz;
    gl_Position = projectionMatrix * view;
    #ifdef POINTS
      gl_PointSize = pointSize;
    #endif
    #ifdef NORMALS
      vNormal = normalize(mat3(modelViewMatrix) * fromOctahedral(packedNormal));
    #endif
    #ifdef COLORS
      vColor = rgba;
    #endif
    #ifdef UVS
      vUv = uv;
    #endif
    #ifdef WIREFRAME
      // Barycentric coordinates, lifted clear of zero along an edge that lies inside a polygon.
      bvec3 hidden = notEqual(ivec3(int(diagonals)) & ivec3(1, 2, 4), ivec3(0));
      vEdges = vec3(equal(ivec3(gl_VertexID % 3), ivec3(0, 1, 2))) + 100.0 * vec3(hidden);
    #endif
    #ifdef LAYER
      #if defined(LAYER_ON_FACES)
        int element = gl_VertexID / 3;
      #elif defined(CORNERS)
        int element = int(vertexIndex);
      #else
        int element = gl_VertexID;
      #endif
      vLayer = vec3(0);
      for (int k = 0; k < LAYER; k++) vLayer[k] = layerValue(element * LAYER + k);
      vMissing = float(isMissing(vLayer.x));
      vLayer *= 1.0 - vMissing;
    #endif
    #ifdef TILES
      placeCorner();
    #endif
  }
`;

export const SURFACE_FRAGMENT = /* glsl */ `
  ${VARYINGS}
  ${LIGHTING}
  ${COLOR_SCALE}
  #ifdef TILES
    ${LAYER_VALUES}
    ${TILE_VALUE}
  #endif
  uniform vec4 baseColor;
  uniform vec2 finish;
  uniform vec3 emissive;
  uniform float alphaCutoff, opacity;
  uniform sampler2D colorMap, emissiveMap, normalMap;
  uniform bool flatShading;
  uniform vec4 backColor;
  uniform vec4 cutPlane, focus;
  uniform float pixelRatio;

  // Schüler 2013: the tangents come from how the position and the UVs change across the screen.
  vec3 bumped(vec3 normal) {
    vec3 across = cross(dFdy(vPosition), normal), along = cross(normal, dFdx(vPosition));
    vec3 u = across * dFdx(vUv.x) + along * dFdy(vUv.x), v = across * dFdx(vUv.y) + along * dFdy(vUv.y);
    float scale = inversesqrt(max(max(dot(u, u), dot(v, v)), 1e-36));
    return normalize(mat3(u * scale, v * scale, normal) * (2.0 * texture2D(normalMap, vUv).xyz - 1.0));
  }

  void main() {
    vec3 toEye = towardEye(vPosition);
    #ifdef POINTS
      vec2 disc = vec2(2, -2) * (gl_PointCoord - 0.5);
      if (dot(disc, disc) > 1.0) discard;
      vec3 normal = vec3(0.6 * disc, sqrt(1.0 - 0.36 * dot(disc, disc)));
      #ifdef NORMALS
        normal = faceforward(normalize(vNormal), -toEye, vNormal);
      #endif
    #else
      vec3 normal = facetNormal(vPosition);
      if (!flatShading) normal = normalize(gl_FrontFacing ? vNormal : -vNormal);
    #endif
    #ifdef NORMAL_MAP
      if (!flatShading) normal = bumped(normal);
    #endif

    vec4 color = baseColor;
    #ifdef COLORS
      color *= vColor;
    #endif
    #ifdef COLOR_MAP
      color *= texture2D(colorMap, vUv);
    #endif
    #ifdef MASK
      if (color.a < alphaCutoff) discard;
    #endif
    #ifndef BLEND
      color.a = 1.0;
    #endif
    #if defined(LAYER) && LAYER == 3
      color.rgb = 0.5 + 0.5 * vLayer / max(length(vLayer), 1e-9);
    #elif defined(LAYER)
      color.rgb = scaleColor(vLayer.x / max(1.0 - vMissing, 0.01)).rgb;
    #endif
    #ifdef LAYER
      if (vMissing > 0.5) color.rgb = vec3(0.5);
    #endif
    #ifdef TILES
      if (vTiled.x >= 0.0) {
        float value = tileValue();
        color.rgb = isMissing(value) ? vec3(0.5) : scaleColor(value).rgb;
      }
    #endif

    #ifndef POINTS
      if (!gl_FrontFacing && backColor.a > 0.0) {
        // Stripes tell back faces from any colour map, whatever the viewer's colour vision.
        float stripe = step(0.7, fract((gl_FragCoord.x + gl_FragCoord.y) / (9.0 * pixelRatio)));
        color.rgb = backColor.rgb * (1.0 - 0.22 * stripe);
        normal = normalize(normal + toEye);
      }
    #endif

    vec3 shade = lit(color.rgb, normal, toEye, finish.x, finish.y);
    #ifdef UNLIT
      shade = color.rgb;
    #endif
    vec3 glow = emissive;
    #ifdef EMISSIVE_MAP
      glow *= texture2D(emissiveMap, vUv).rgb;
    #endif
    shade = 1.0 - (1.0 - shade) * (1.0 - min(glow, 1.0));
    #ifdef LAYER
      // Softer shading keeps a colour close to the legend's.
      shade = mix(shade, color.rgb, LAYER == 3 ? 0.7 : 0.3);
    #endif

    #ifdef WIREFRAME
      vec3 pixels = vEdges / max(fwidth(vEdges), 1e-6);
      float line = 1.0 - smoothstep(0.0, 1.0 * pixelRatio, min(pixels.x, min(pixels.y, pixels.z)));
      // Lines fade where triangles shrink to a few pixels, or they would turn the mesh black.
      vec3 change = fwidth(vEdges);
      line *= mix(0.25, 0.8, smoothstep(2.0, 9.0, 1.0 / min(change.x, min(change.y, change.z))));
      shade = mix(shade, dot(color.rgb, vec3(0.33)) < 0.2 ? vec3(0.75) : shade * 0.16, line);
    #endif
    #ifdef GHOST
      color.a *= opacity * mix(1.0, 0.3, abs(dot(normal, toEye)));
    #endif
    #ifdef CUT
      float beyond = dot(cutPlane, vec4(vPosition, 1.0));
      shade = mix(shade * 0.2, shade, smoothstep(1.0, 2.0, -beyond / (fwidth(beyond) * pixelRatio + 1e-9)));
      if (beyond > 0.0) discard;
    #endif
    #ifdef FOCUS
      if (float(FOCUS) * (distance(vPosition, focus.xyz) - focus.w) > 0.0) discard;
    #endif
    gl_FragColor = vec4(shade, color.a);
  }
`;
