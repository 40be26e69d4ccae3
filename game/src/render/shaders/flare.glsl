// Unlit things, drawn over what is behind them: stars, the sun, halos, smoke, flames and lines.

VARYING vec4 vColour;
VARYING vec3 vShape;
#if defined(SMOKE)
// Whether it burns, and the turn of its lobes.
VARYING vec2 vPuff;
#elif defined(PLUME)
// The way out from its axis.
VARYING vec2 vRound;
#endif

#ifdef VERTEX

// The corner of a square of half width `size` that faces the camera from `centre`.
vec3 facing(vec3 centre, float size) {
    vec3 ray = normalize(centre);
    vec3 right = normalize(cross(ray, abs(ray.y) < 0.9 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0)));
    vec2 corner = aPosition.xy * 2.0 - 1.0;
    vShape = vec3(corner, 0.0);
    return centre + (right * corner.x + cross(right, ray) * corner.y) * size;
}

void main() {
    vec4 colour = aColour / 255.0 * aTint;
    vec3 origin = placedOrigin();
    vShape = vec3(0.0);
#if defined(STARS)
    vec3 haze, glare, through;
    airAlong(aNormal, 1e12, 1.0, haze, glare, through);
    colour.rgb *= aSurface.x * sqrt(through) * ramp(0.1 + 0.08 * aSurface.x, 0.01, haze.b + haze.r);
    if (DECK) colour.rgb = vec3(0.0);
    vec3 point = facing(aNormal, max(PIXEL, 0.0013) * (1.35 + 0.7 * aSurface.x)) * 1e10;
#elif defined(SUN)
    // The square reaches this many radii, for the corona.
    const float REACH = 14.0;
    float range = length(origin);
    float size = max(aRowX.x * 1.5 / range, PIXEL * 3.0);
    vec3 point = facing(origin / range, size * REACH) * range;
    vShape.xy *= REACH;
    if (AIR_DENSITY > 0.0) colour.rgb *= max(throughAir(-AIR.xyz), vec3(0.02, 0.004, 0.0));
    if (SUNK > 0.0) colour.rgb *= exp(-SUNK * 0.3);
#elif defined(GLOW)
    float range = length(origin) + 1e-4;
    float size = max(aRowX.x, range * PIXEL * 2.5);
    // Drawn nearer than its source, so that the thing it sits on does not cut it.
    float nearer = max(1.0 - 0.5 * aRowX.x / range, 0.5);
    vec3 point = facing(origin, size) * nearer;
    colour.a *= ramp(0.5, 2.0, range / aRowX.x);
#elif defined(SMOKE)
    float range = length(origin) + 1e-4;
    vec3 point = facing(origin, aRowX.x * 1.3) * max(1.0 - 0.7 * aRowX.x / range, 0.5);
    colour.a *= ramp(1.1, 2.6, range / aRowX.x);
    // How far this corner lies towards the light, in radii.
    vShape.z = dot(facing(origin, 1.0) - origin, normalize(upAt(origin) + 0.7 * TO_SUN));
    // No two are of one size, so no two are alike, and each rolls as it swells.
    vPuff = vec2(aRowY.y, 3.0 * log(aRowX.x));
#elif defined(PLUME)
    float along = aPosition.y;
    float turn = 2.0 * PI * aPosition.x;
    float flicker = sin(SECONDS * 18.0 * PI + aRowZ.z * 40.0) * sin(SECONDS * 7.0 * PI + aRowX.x * 90.0);
    float width = (0.85 + 1.7 * along * (1.0 - along)) * sqrt(1.001 - along);
    if (colour.a < 0.0) {
        // A sheath is a bowl that trails away, with its rings closest at the nose.
        width = along * (2.0 - along) * 0.6 + 0.75 * (1.0 - exp(-7.0 * along));
        along = along * along;
    }
    vec3 round_ = vec3(cos(turn), sin(turn), 0.0);
    vRound = round_.xy;
    vec3 point = origin + placedAxes() * (round_ * width + vec3(0.0, 0.0, along * (1.0 + 0.07 * flicker)));
    // Seen from the side it fades to its edges. Seen along its axis it has none.
    vec3 ray = normalize(point);
    float end_on = dot(ray, normalize(placedAxes()[2]));
    float side_on = dot(placedNormal(round_), ray) * inversesqrt(1.02 - end_on * end_on);
    vShape = vec3(side_on, along, end_on * end_on);
#else
    vec3 point = placedAxes() * aPosition + origin;
#endif
    vColour = colour;
    gl_Position = CLIP * vec4(point, 1.0);
}

#else

void main() {
    float away = length(vShape.xy);
    float soft = unit(1.0 - away);
#if defined(STARS)
    outColour = vec4(vColour.rgb * soft * 2.0, 0.0);
#elif defined(SUN)
    float fade = unit(1.0 - away / 14.0);
    float corona = fade * fade * (0.12 + 1.6 / (0.6 + away * away * 0.5));
    outColour = vec4(sqrt(vColour.rgb) * (vec3(1.0, 0.84, 0.6) * corona + 3.0 * ramp(1.08, 0.92, away)), 0.0);
#elif defined(GLOW)
    outColour = vec4((vColour.rgb * soft * soft + pow(soft, 7.0)) * soft * vColour.a, 0.0);
#elif defined(SMOKE)
    float turn = atan(vShape.y, vShape.x + 1e-6);
    float lobes = 0.6 * abs(sin(2.5 * turn + vPuff.y)) + 0.4 * sin(2.0 * turn - 2.3 * vPuff.y);
    soft = unit(1.0 - away * (1.14 - 0.2 * lobes));
    // A lump with a lit side, whose edge softens as it thins. A flame is brightest in the middle.
    float lit = ramp(-0.45, 0.25, vShape.z + 0.35 * soft);
    vec3 shade = mix(mix(vec3(0.74, 0.76, 0.86), vec3(1.04), lit), vec3(0.95, 0.72, 0.6) + 0.75 * ramp(0.1, 0.7, soft), vPuff.x);
    outColour = vec4(vColour.rgb * shade, 1.0) * vColour.a * ramp(0.08, 0.62 - 0.45 * vColour.a, soft);
#elif defined(PLUME)
    float along = vShape.y;
    float diamonds = 1.0 + 0.22 * sin(along * 30.0 - SECONDS * 12.0 * PI);
    float body = mix(vShape.x * vShape.x, 0.35, vShape.z * vShape.z) * (1.0 - along) * diamonds;
    // It also dims what is behind it a little, so that its colour holds against a bright sky.
    vec3 cooled = vColour.rgb * mix(vec3(1.0), vec3(0.95, 0.62, 1.0), along);
    outColour = vec4(cooled, 0.5) * body * (0.3 + 0.55 * sqrt(abs(vColour.a)));
    if (vColour.a < 0.0) {
        float turn = atan(vRound.y, vRound.x);
        float rush = sqrt(along) * 7.0 - SECONDS * 8.0 * PI;
        float tongues = 0.5 + 0.3 * sin(turn * 11.0 + 1.3 * sin(rush + turn * 3.0)) + 0.2 * sin(turn * 19.0 - sin(rush * 0.5 + turn * 5.0));
        float left = unit(1.0 - along / (0.3 + 0.7 * tongues));
        float edge = 1.0 - min(abs(vShape.x), 1.0) * (1.0 - vShape.z);
        float cover = -vColour.a * left * left * (0.2 + 0.6 * edge * edge) * mix(1.0, tongues, ramp(0.0, 0.15, along));
        vec3 fire = mix(vec3(0.95, 0.16, 0.3), vColour.rgb, left) + vec3(0.1, 0.22, 0.2) * ramp(0.12, 0.0, along);
        outColour = vec4(fire * 1.15, 0.85) * cover;
    }
#else
    outColour = vec4(vColour.rgb, 1.0) * vColour.a;
#endif
    WRITE_DEPTH;
}

#endif
