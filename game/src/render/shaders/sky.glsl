// The sky: a dome whose rings crowd where the air changes fastest, at the horizon from the ground
// and in the thin limb from orbit. Scattering is summed at its few thousand vertices, not per pixel.

VARYING vec3 vRay;
VARYING vec3 vHaze;
VARYING vec3 vGlare;

#ifdef VERTEX

void main() {
    // The shares of the rings that lie below the horizon, and below the top of the air.
    const float BELOW = 3.0 / 42.0;
    const float WITHIN = 36.0 / 42.0;
    bool airy = AIR_DENSITY > 0.0;
    float range = length(AIR.xyz);
    vec3 down = airy ? AIR.xyz / range : vec3(0.0, -1.0, 0.0);
    float horizon = airy ? asin(min(AIR.w / range, 1.0)) : 0.5 * PI;
    float top = airy && range > AIR.w + AIR_TOP ? asin((AIR.w + AIR_TOP) / range) : PI;
    float rise = unit((aPosition.y - BELOW) / (WITHIN - BELOW));
    float angle = horizon * min(aPosition.y / BELOW, 1.0) + (top - horizon) * rise * (0.2 + 0.8 * rise)
        + (PI - top) * unit((aPosition.y - WITHIN) / (1.0 - WITHIN));
    vec3 east = normalize(cross(down, abs(down.y) < 0.9 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0)));
    float turn = 2.0 * PI * fract(aPosition.x);
    vec3 level = east * cos(turn) + cross(down, east) * sin(turn);
    vec3 ray = down * cos(angle) + level * sin(angle);

    // Below the horizon it keeps the horizon's colour, for any gap above coarse ground.
    float clear = max(angle, horizon);
    vec3 haze, glare, through;
    airAlong(down * cos(clear) + level * sin(clear), 1e12, 1.0, haze, glare, through);
    haze *= 0.35 + 0.65 * ramp(0.7 * horizon, horizon, angle);
    if (DECK) {
        haze = mix(vec3(0.2, 0.27, 0.38), ray.y > 0.0 ? vec3(0.02, 0.05, 0.14) : vec3(0.012), sqrt(abs(ray.y)));
    }
    if (SUNK > 0.0) {
        haze = murk();
        glare = vec3(0.0);
    }
    vRay = ray;
    vHaze = haze;
    vGlare = glare;
    gl_Position = (CLIP * vec4(ray, 0.0)).xyww;
}

#else

void main() {
    const vec3 POLE = vec3(0.6, 0.48, 0.64);
    vec3 ray = normalize(vRay);
    vec3 light = vHaze + vGlare * glareAt(dot(ray, TO_SUN));
    float dark = SUNK > 0.0 || DECK ? 0.0 : ramp(0.09, 0.0, light.b);
    float off = dot(ray, POLE);
    float band = unit(1.0 - off * off * 7.0);
    if (dark * band > 0.0) {
        float along = atan(dot(ray, vec3(0.8, -0.36, -0.48)), dot(ray, vec3(0.0, 0.8, -0.6))) / PI;
        float mist = textureLod(uGrain, vec2(along, off * 0.45), 0.0).r;
        vec3 hue = mix(vec3(0.006, 0.011, 0.028), vec3(0.03, 0.02, 0.032), band * band * mist);
        light += dark * band * band * band * hue * mist * mist * 3.0;
    }
    outColour = vec4(develop(light + vec3(0.0003, 0.0005, 0.0012)) + (dither() - 0.5) / 255.0, 1.0);
}

#endif
