// What is done to the finished picture: bloom, shafts of sunlight, and the grade. Each step reads
// the texture that is bound in place of the grain.

VARYING vec2 vSpot;

#ifdef VERTEX

void main() {
    vSpot = aPosition.xy;
    gl_Position = vec4(vSpot * 2.0 - 1.0, 0.0, 1.0);
}

#else

vec3 at(vec2 texels) {
    return textureLod(uGrain, vSpot + texels * TEXEL.xy, 0.0).rgb;
}

vec3 around(float texels) {
    return 0.25 * (at(vec2(texels)) + at(vec2(-texels)) + at(vec2(texels, -texels)) + at(vec2(-texels, texels)));
}

#if defined(BRIGHT)

void main() {
    vec3 root = around(1.0);
    // Bloom would smear one bad pixel over the whole picture.
    if (any(isnan(root))) root = vec3(0.0);
    vec3 light = clamp(root, 0.0, 3.5);
    light *= light;
    float peak = max(light.r, max(light.g, light.b));
    outColour = vec4(light * (0.03 + 0.97 * ramp(0.7, 2.6, peak)), 1.0);
}

#elif defined(SHRINK)

void main() {
    outColour = vec4(0.25 * at(vec2(0.0)) + 0.75 * around(1.0), 1.0);
}

#elif defined(SPREAD)

void main() {
    outColour = vec4(0.8 * around(0.7), 0.3);
}

#elif defined(SHAFTS)

void main() {
    const int STEPS = 20;
    vec4 sun = CLIP * vec4(TO_SUN, 0.0);
    vec2 centre = 0.5 + 0.5 * sun.xy / max(sun.w, 0.05);
    float strength = ramp(0.3, 0.7, sun.w) * ramp(0.9, 0.45, length(centre - 0.5));
    vec3 sum = vec3(0.0);
    for (int step = 0; step < STEPS && strength > 0.0; step++) {
        vec2 spot = mix(vSpot, centre, (float(step) + dither()) / float(STEPS));
        vec2 off = (spot - centre) * vec2(TEXEL.y / TEXEL.x, 1.0);
        sum += min(textureLod(uGrain, spot, 0.0).rgb, 2.0) * ramp(0.4, 0.0, length(off));
    }
    outColour = vec4(sum / float(STEPS) * strength * 0.6, 0.0);
}

#else

float brightness(vec3 colour) {
    return min(dot(colour, vec3(0.3, 0.6, 0.1)), 1.0);
}

// Blurs along an edge, where there are no samples to smooth it.
vec3 smoothed() {
    vec3 middle = at(vec2(0.0));
#if SMOOTHS
    vec4 near = vec4(brightness(at(vec2(-0.5))), brightness(at(vec2(0.5, -0.5))), brightness(at(vec2(-0.5, 0.5))), brightness(at(vec2(0.5))));
    vec2 along = vec2(near.x + near.y - near.z - near.w, near.y + near.w - near.x - near.z);
    float contrast = length(along);
    along *= 0.7 / (contrast + 0.02);
    middle = mix(middle, 0.5 * (at(along) + at(-along)), 0.8 * ramp(0.02, 0.1, contrast));
#endif
    return middle;
}

void main() {
    vec3 colour = smoothed();
    vec2 off = vSpot - 0.5;
    float open = 1.0 - 0.9 * dot(off, off) * dot(off, off);
#if QUALITY > 0
    colour = max(colour, 0.0);
    colour = shoulder((colour * colour + 0.13 * textureLod(uOverlay, vSpot, 0.0).rgb) * open);
    colour += (dither() - 0.5) / 255.0;
#else
    colour *= 0.5 + 0.5 * open;
#endif
    outColour = vec4(colour, 1.0);
}

#endif
#endif
