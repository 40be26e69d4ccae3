// Unlit things, drawn over what is behind them: stars, the sun, halos, smoke, flames and lines.

VARYING vec4 vColour;
VARYING vec3 vShape;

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
    vec3 point = facing(aNormal, PIXEL * (1.35 + 0.7 * aSurface.x)) * 1e10;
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
    colour.a *= ramp(0.6, 2.0, range / aRowX.x);
#elif defined(PLUME)
    float along = aPosition.y;
    float turn = 2.0 * PI * aPosition.x;
    float flicker = sin(SECONDS * 18.0 * PI + aRowZ.z * 40.0) * sin(SECONDS * 7.0 * PI + aRowX.x * 90.0);
    float width = (0.85 + 1.7 * along * (1.0 - along)) * sqrt(1.001 - along);
    vec3 round_ = vec3(cos(turn), sin(turn), 0.0);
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
    outColour = vec4(vColour.rgb * (0.85 + 0.15 * soft), 1.0) * vColour.a * ramp(0.0, 0.7, soft);
#elif defined(PLUME)
    float along = vShape.y;
    float diamonds = 1.0 + 0.22 * sin(along * 30.0 - SECONDS * 12.0 * PI);
    float body = mix(vShape.x * vShape.x, 0.35, vShape.z * vShape.z) * (1.0 - along) * diamonds;
    // It also dims what is behind it a little, so that its colour holds against a bright sky.
    outColour = vec4(vColour.rgb, 0.35) * body * (0.3 + 0.55 * sqrt(vColour.a));
#else
    outColour = vec4(vColour.rgb, 1.0) * vColour.a;
#endif
    WRITE_DEPTH;
}

#endif
