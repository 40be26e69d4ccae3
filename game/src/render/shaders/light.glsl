// Sunlight, skylight and haze, worked out at vertices, and the shading of a surface by them.

// What one scale height of air at ground density scatters: by its gas, and by its dust.
const vec3 GAS = vec3(0.026, 0.15, 0.46);
const float DUST = 0.035;
const vec3 SUNLIGHT = vec3(1.42, 1.36, 1.27);
const vec3 STARLIGHT = vec3(0.026, 0.044, 0.11);
const vec3 MOONLIGHT = vec3(0.09, 0.14, 0.26);

#ifdef VERTEX

vec3 upAt(vec3 point) {
    return BODY.w > 0.0 ? normalize(point - BODY.xyz) : vec3(0.0, 1.0, 0.0);
}

// The share of sunlight that comes through the air to a point, given from the planet's centre.
vec3 throughAir(vec3 point) {
    // The air along the horizon, in zenith columns. It is doubled, to give a small world sunsets.
    const float GRAZING = 15.0;
    float radius = length(point);
    float rise = dot(point, TO_SUN) / radius;
    float column = exp(-max(radius - AIR.w, 0.0) / AIR_SCALE) / (abs(rise) + 1.0 / GRAZING);
    float lowest = radius * sqrt(max(1.0 - rise * rise, 0.0)) - AIR.w;
    float clear = 1.0;
    if (rise < 0.0) {
        column = max(2.0 * GRAZING * exp(-max(lowest, 0.0) / AIR_SCALE) - column, 0.0);
        clear = ramp(-0.45 * AIR_SCALE, 0.0, lowest);
    }
    return clear * exp(-vec3(0.016, 0.07, 0.16) * column * (0.7 + 0.04 * min(column, 25.0)) * AIR_DENSITY);
}

// The sunlight at a point, reddened by air and cut off by the body below, or else the moonlight.
// `key` is where it comes from, and how far clouds may shade it.
vec3 sunAt(vec3 point, out vec4 key) {
    key = vec4(TO_SUN, 0.0);
    if (STUDIO > 0.0 || BODY.w == 0.0) return SUNLIGHT;
    vec3 out_ = point - BODY.xyz;
    float radius = length(out_);
    float rise = dot(out_, TO_SUN) / radius;
    float clear = rise + sqrt(max(1.0 - BODY.w * BODY.w / (radius * radius), 0.0));
    if (clear < -0.045) {
        key.xyz = NIGHT.xyz;
        return MOONLIGHT * NIGHT.w * ramp(-0.05, -0.2, clear);
    }
    if (BODY == AIR) key.w = OVERCAST.w * ramp(0.12, 0.3, rise) * ramp(0.28, 0.2, (radius - AIR.w) / AIR_TOP);
    vec3 sun = SUNLIGHT * ramp(-0.04, 0.02, clear);
    if (AIR_DENSITY == 0.0) return sun;
    // The eye opens as the sun sinks.
    float golden = ramp(0.45, 0.05, rise) * ramp(AIR_TOP, 0.2 * AIR_TOP, length(point - AIR.xyz) - AIR.w);
    return sun * throughAir(point - AIR.xyz) * mix(vec3(1.0), vec3(1.45, 1.1, 0.85), golden);
}

// The light from the whole sky. It never falls so low that a player cannot find the way.
vec3 skyAt(vec3 point) {
    if (STUDIO > 0.0) return vec3(0.36, 0.4, 0.48);
    vec3 bare = vec3(0.07, 0.09, 0.17);
    if (AIR_DENSITY == 0.0) return bare;
    vec3 out_ = point - AIR.xyz;
    float radius = length(out_);
    float rise = dot(out_, TO_SUN) / radius;
    vec3 dusk = vec3(0.27, 0.21, 0.28) * ramp(-0.24, 0.04, rise);
    vec3 sky = STARLIGHT + mix(dusk, vec3(0.2, 0.29, 0.42), ramp(0.0, 0.4, rise));
    return mix(sky, bare, ramp(0.4 * AIR_TOP, 1.3 * AIR_TOP, radius - AIR.w));
}

// The colour of the sea from inside.
vec3 murk() {
    return vec3(0.04, 0.5, 0.56) * skyAt(vec3(0.0)) * exp(-SUNK / 90.0);
}

// The air along `ray` out to `range`, at `shown` of its density: the light that it adds, the light
// that its dust adds round the sun, and the share of what is behind that comes through.
void airAlong(vec3 ray, float range, float shown, out vec3 haze, out vec3 glare, out vec3 through) {
    haze = glare = vec3(0.0);
    through = vec3(1.0);
    float nearest = dot(AIR.xyz, ray);
    vec3 miss = ray * nearest - AIR.xyz;
    float top = AIR.w + AIR_TOP;
    float half_ = sqrt(max(top * top - dot(miss, miss), 0.0));
    float from = max(-half_, -nearest);
    float to = min(half_, range - nearest);
    if (AIR_DENSITY == 0.0 || to <= from) return;
#ifdef SKY
    int steps = 16;
#else
    int steps = to - from < AIR_SCALE ? 1 : 4 + QUALITY;
#endif
    float stride = (to - from) / float(steps);
    // Gold towards the sun, and rose away from it.
    vec3 warmth = mix(vec3(2.3, 0.85, 0.6), vec3(3.0, 1.05, 0.14), ramp(0.0, 1.0, dot(ray, TO_SUN)));
    float floor_ = exp(-AIR_TOP / AIR_SCALE);
    for (int step = 0; step < steps; step++) {
        vec3 point = miss + ray * (from + stride * (float(step) + 0.5));
        float radius = length(point);
        float density = max(exp(-max(radius - AIR.w, 0.0) / AIR_SCALE) - floor_, 0.0);
        float column = density * stride / AIR_SCALE * AIR_DENSITY * shown;
        vec3 stopping = GAS + DUST * 3.0 * density;
        vec3 passed = exp(-stopping * column);
        vec3 caught = through * (1.0 - passed);
        float rise = dot(point, TO_SUN) / radius;
        // So shallow an air would hardly colour its own sunset. So its low layers are warmed where
        // they are seen edge on, and the rest is kept blue, as ozone keeps ours.
        float evening = ramp(0.42, 0.04, rise);
        float low = ramp(0.04, 0.5, density) * ramp(0.5, 0.02, abs(dot(point, ray)) / radius);
        vec3 sun = throughAir(point);
        vec3 warmed = sun * mix(vec3(1.0), mix(vec3(0.42, 0.72, 1.0), warmth, low), evening);
        // Light scattered more than once keeps the twilight blue, and the night from black.
        float twilight = ramp(-0.3, 0.1, rise);
        haze += caught * (0.86 * warmed + vec3(0.1, 0.16, 0.3) * twilight + vec3(0.014, 0.022, 0.042));
        glare += through * sun * sun * DUST * column * mix(vec3(1.0), vec3(2.2, 0.9, 0.2), evening);
        through *= passed;
    }
}

#endif

// How much of the glare shows at this cosine from the sun.
float glareAt(float cosine) {
    float spread = 1.5 - 1.414 * cosine;
    return 0.2 * inversesqrt(spread) / spread;
}

// A spot in a wider spill, at this cosine from a lamp's axis.
float beam(float cosine) {
    return 0.5 * ramp(0.7, 0.92, cosine) + ramp(0.91, 0.98, cosine);
}

vec3 lampsAt(vec3 point, vec3 normal) {
    vec3 sum = vec3(0.0);
    for (int lamp = 0; lamp < LAMPS; lamp++) {
        vec3 to = LAMP(lamp, 0).xyz - point;
        float range = length(to) + 1e-4;
        float reach = unit(1.0 - range / LAMP(lamp, 0).w);
        float cone = mix(1.0, beam(-dot(to, LAMP(lamp, 2).xyz) / range), LAMP(lamp, 2).w);
        float facing = dot(normal, to) / range;
        sum += LAMP(lamp, 1).rgb * reach * reach * cone * unit(facing * 10.0 + 0.2) * (0.5 + 0.5 * facing);
    }
    return sum;
}

// A software driver pays for the loop at every pixel, even with no lamp lit.
#if QUALITY == 0 && defined(PATCH) && !defined(CHEQUER)
#define COARSE_LAMPS
VARYING vec3 vLamps;
#endif

#ifndef SKY
VARYING vec3 vPoint;
VARYING vec3 vSun;
VARYING vec4 vKey;
VARYING vec3 vSky;
VARYING vec3 vHaze;
VARYING vec3 vThrough;
#endif

#if defined(VERTEX) && !defined(SKY)

// Places a vertex of a lit surface.
void emit(vec3 point) {
    float range = max(length(point), 1e-6);
    vec3 haze, glare, through;
    airAlong(point / range, range, AIR_SHOWN, haze, glare, through);
    vHaze = haze + glare * glareAt(dot(point / range, TO_SUN));
    vThrough = through;
    if (SUNK > 0.0) {
        vThrough = exp(-(range + 4.0) * vec3(0.16, 0.04, 0.035));
        vHaze = murk() * (1.0 - vThrough);
    }
    vPoint = point;
    vSun = sunAt(point, vKey);
    vSky = skyAt(point);
#ifdef COARSE_LAMPS
    vLamps = lampsAt(point, upAt(point));
#endif
    gl_Position = CLIP * vec4(point, 1.0);
#ifdef FAR
    gl_Position.z = (2.0 * depthAt(max(gl_Position.w, 0.0)) - 1.0) * gl_Position.w;
#endif
}

#endif

#if defined(FRAGMENT) && !defined(SKY)

#if defined(PATCH) || defined(OPAQUE) || defined(GLASS) || defined(PLANT) || defined(CLOUD) || defined(VEIL)
// To a lit surface, the sun is whichever of sun and moon shines on it.
#undef TO_SUN
#define TO_SUN vKey.xyz
#endif

// The share of the light at `lit` that no ship, walker or tree hides.
float uncast(vec3 lit, vec3 normal) {
#if MAPS == 1
    const float index = 0.0;
    vec4 map = CASCADE(0);
#else
    vec2 first = abs(lit.xy - CASCADE(0).xy) * CASCADE(0).z;
    vec2 second = abs(lit.xy - CASCADE(1).xy) * CASCADE(1).z;
    float index = max(first.x, first.y) < 0.97 ? 0.0 : max(second.x, second.y) < 0.97 ? 1.0 : 2.0;
    vec4 map = index == 0.0 ? CASCADE(0) : index == 1.0 ? CASCADE(1) : CASCADE(2);
#endif
    float texel = 2.0 / (map.z * map.w);
    lit += mat3(SUNWARD) * normal * texel * 1.7;
    vec2 across = (lit.xy - map.xy) * map.z;
    float edge = max(abs(across.x), abs(across.y));
    if (edge > 0.995 || abs(lit.z) > SHADOW_DEPTH) return 1.0;
    vec3 spot = vec3((across.x * 0.5 + 0.5 + index) / float(MAPS), across.y * 0.5 + 0.5, 0.5 - 0.5 * (lit.z + 0.5 * texel) / SHADOW_DEPTH);
#if QUALITY == 0
    float open = textureLod(uShadows, spot, 0.0);
#else
    vec3 nudge = vec3(0.45 / float(MAPS), 0.45, 0.0) / map.w;
    float open = 0.5 * (textureLod(uShadows, spot + nudge, 0.0) + textureLod(uShadows, spot - nudge, 0.0));
#endif
#if QUALITY == 2
    nudge.x = -nudge.x;
    open = 0.5 * open + 0.25 * (textureLod(uShadows, spot + nudge, 0.0) + textureLod(uShadows, spot - nudge, 0.0));
#endif
    return index == float(MAPS - 1) ? mix(open, 1.0, ramp(0.75, 0.99, edge)) : open;
}

// The share of the sun that nothing hides, clouds included.
float unshaded(vec3 normal) {
#if QUALITY == 0 && defined(FAR)
    return 1.0;
#else
    vec3 lit = mat3(SUNWARD) * vPoint;
    float open = uncast(lit, normal);
#if QUALITY > 0
    vec2 across = (lit.xy - OVERCAST.xy) * OVERCAST.z;
    float cloud = textureLod(uOverlay, across * 0.5 + 0.5, 0.0).r;
    open *= 1.0 - 0.6 * vKey.w * cloud * ramp(1.0, 0.8, max(abs(across.x), abs(across.y)));
#endif
    return open;
#endif
}

vec3 lamplight(vec3 normal) {
#ifdef COARSE_LAMPS
    return vLamps;
#else
    return lampsAt(vPoint, normal);
#endif
}

// The sun on a cloud, whose depth reddens it further and whose droplets pale it again.
vec3 cloudlight() {
    vec3 sun = vSun * sqrt(max(vSun, 0.0) / SUNLIGHT);
    sun /= max(1.0, sun.r / SUNLIGHT.r);
    return mix(sun, sun.r * vec3(1.0, 0.8, 0.6), 0.2);
}

// The sky from above and the ground's bounce from below, on a surface that faces up by `upward`.
vec3 ambient(float upward) {
    return vSky * (0.78 + 0.26 * upward) + vSun * vec3(0.1, 0.095, 0.07) * (0.55 - 0.45 * upward);
}

// Eyes see little colour by starlight.
vec3 dimmed(vec3 colour) {
    return mix(colour, vec3(dot(colour, vec3(0.3, 0.7, 0.2))), 0.55 * ramp(0.2, 0.13, vSky.g + vSun.r));
}

// The screen colour of a surface that sends `light`, seen through air or water.
vec3 seen(vec3 light) {
    return develop(light * vThrough + vHaze);
}

#endif
