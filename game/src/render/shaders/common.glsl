// What every shader starts with: the uniforms, in the order of uniforms.rs, and depth and exposure.
// Positions are in metres from the camera, and colours are linear until `develop`.

uniform mat4 uMatrices[3];
uniform vec4 uVectors[55];
#define CLIP uMatrices[0]
#define MODEL uMatrices[1]
#define SUNWARD uMatrices[2]
#define AIR uVectors[0]
#define AIR_SCALE uVectors[1].x
#define AIR_TOP uVectors[1].y
#define AIR_DENSITY uVectors[1].z
#define AIR_SHOWN uVectors[1].w
#define BODY uVectors[2]
#define TO_SUN uVectors[3].xyz
#define STUDIO uVectors[3].w
#define DECK (STUDIO > 1.0)
#define SECONDS uVectors[4].x
#define PIXEL uVectors[4].y
#define SUNK uVectors[4].z
#define LAMPS int(uVectors[4].w)
#define CASCADE(i) uVectors[5 + i]
#define MORPH uVectors[8]
#define GRAIN uVectors[9]
#define PALETTE(i) uVectors[10 + i].rgb
#define NIGHT uVectors[16]
#define OVERCAST uVectors[17]
#define TEXEL uVectors[18]
#define LAMP(i, part) uVectors[19 + 3 * i + part]

#if defined(FARGROUND) || defined(FARSEA)
#define FAR
#endif
#ifdef FARSEA
#define SEA
#endif
#if defined(CHEQUER) || defined(GROUND) || defined(SEA) || defined(FAR)
#define PATCH
#endif

// Logarithmic out to 2^36 m.
float depthAt(float ahead) {
    return log2(1.0 + ahead) / 36.0;
}

const float PI = 3.14159265;
const float SHADOW_DEPTH = 800.0;

float unit(float value) {
    return clamp(value, 0.0, 1.0);
}

// As smoothstep, which is undefined when it runs downwards.
float ramp(float from, float to, float value) {
    float share = unit((value - from) / (to - from));
    return share * share * (3.0 - 2.0 * share);
}

// Light to screen colour: straight up to a shoulder, which then rolls off towards white.
vec3 shoulder(vec3 light) {
    // As on film, a very bright colour spills into the others.
    light += 0.06 * max(max(light.r, max(light.g, light.b)) - 1.0, 0.0);
    vec3 over = max(light - 0.6, 0.0);
    return sqrt(max(light - over + over / (1.0 + 2.4 * over), 0.0));
}

// Light to what the picture holds. With bloom that is its root, and the shoulder comes last of all.
vec3 develop(vec3 light) {
#if QUALITY == 0
    return shoulder(light);
#else
    return sqrt(max(light, 0.0));
#endif
}

#ifdef VERTEX
#define VARYING out

#ifndef PATCH
in vec3 aPosition;
in vec3 aNormal;
in vec4 aColour;
in vec3 aSurface;
in vec4 aRowX;
in vec4 aRowY;
in vec4 aRowZ;
in vec4 aTint;

mat3 placedAxes() {
    return transpose(mat3(aRowX.xyz, aRowY.xyz, aRowZ.xyz));
}

vec3 placedOrigin() {
    return vec3(aRowX.w, aRowY.w, aRowZ.w);
}

// Holds under any scale along the mesh's own axes.
vec3 placedNormal(vec3 normal) {
    mat3 axes = placedAxes();
    vec3 squares = vec3(dot(axes[0], axes[0]), dot(axes[1], axes[1]), dot(axes[2], axes[2]));
    return normalize(axes * (normal / squares));
}
#endif

#else
#define VARYING in
out vec4 outColour;
uniform sampler2D uGrain;
uniform sampler2DShadow uShadows;
// The shade of clouds, and at the very end the bloom.
uniform sampler2D uOverlay;

#ifdef FAR
#define WRITE_DEPTH
#else
#define WRITE_DEPTH gl_FragDepth = depthAt(1.0 / gl_FragCoord.w)
#endif

// From 0 to 1, and unlike its neighbours.
float dither() {
    return fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));
}
#endif
