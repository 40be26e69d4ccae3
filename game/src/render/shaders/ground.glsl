// A patch of ground, or the sea over it. Borders between kinds of ground are drawn per pixel, so
// they stay crisp on the coarsest patch.

VARYING vec3 vNormal;
// Where this is in the grain, in finest chunks; the height; and how far the ground faces up.
VARYING vec4 vPlace;
// Dry, pale, wooded and hollow.
VARYING vec4 vCover;

#ifdef VERTEX

in vec4 aPlace;
in vec4 aToCoarse;
in vec4 aNormal;
in vec4 aCoarseNormal;
in vec4 aCover;
in vec4 aCoarseCover;

void main() {
    float range = length((MODEL * vec4(aPlace.xyz, 1.0)).xyz);
    float morph = max(unit((range - MORPH.x) / (MORPH.y - MORPH.x)), MORPH.z);
    vec4 place = aPlace + aToCoarse * morph;
    vec3 point = (MODEL * vec4(place.xyz, 1.0)).xyz;
    vec3 up = upAt(point);
#ifdef SEA
    point -= up * place.w;
    vec3 normal = up;
#else
    vec3 normal = normalize(mat3(MODEL) * (mix(aNormal.xyz, aCoarseNormal.xyz, morph) - 127.0));
#endif
    // Slopes are lit as if steeper, so that the lie of the land reads under a high sun.
    vNormal = mix(up, normal, 1.9 - 0.6 * GRAIN.w);
    vPlace = vec4(GRAIN.xy + (vec2(aNormal.w, aCoarseNormal.w) - 1.0) * GRAIN.z, place.w, dot(normal, up));
    vCover = mix(aCover, aCoarseCover, morph) / 255.0;
    emit(point);
}

#else

vec4 grainAt(vec2 spot) {
    return texture(uGrain, spot, -0.6) - 0.5;
}

#ifdef SEA

void main() {
    float depth = -vPlace.z;
    float range = length(vPoint);
    vec3 ray = vPoint / range;
    vec3 up = normalize(vNormal);
    vec4 swell = grainAt(vPlace.xy * 0.125 + SECONDS * vec2(0.003, 0.001));
    vec4 chop = grainAt(vPlace.yx - SECONDS * vec2(0.009, 0.013) + 0.06 * swell.r);
    vec3 normal = normalize(up + mat3(MODEL) * (0.07 * swell.gba + 0.11 * chop.gba));
    float shade = unshaded(up);
    vec3 daylight = vSun * unit(dot(up, TO_SUN) + 0.15) * shade + vSky + lamplight(up);
    vec3 water = mix(vec3(0.03, 0.42, 0.42), vec3(0.006, 0.085, 0.23), 1.0 - exp(-max(depth, 0.0) / 26.0));
    float grazing = 1.0 - abs(dot(normal, ray));
    float mirror = 0.03 + 0.5 * grazing * grazing * grazing * grazing * grazing;
    float toward = unit(dot(normal, normalize(TO_SUN - ray)));
    float glint = pow(toward, 420.0) * 1.6 * ramp(60000.0, -20000.0, range) + pow(toward, 60.0) * 0.14;
    vec3 light = mix(water * daylight * (1.0 + 0.25 * swell.r), vSky * 1.7, mirror) + vSun * glint * shade;
    float wash = depth + 1.6 * swell.r + 0.5 * chop.r + 0.25 * sin(SECONDS * 0.4 * PI + depth * 3.0);
    float foam = ramp(0.75, 0.55, wash) * ramp(9000.0, 2500.0, range) * 0.8;
    float cover = max(foam, mix(0.4, 1.0, max(ramp(0.0, 24.0, depth), mirror))) * ramp(0.0, 0.12, depth);
    if (SUNK > 0.0) {
        light = vSky * (1.5 + 3.0 * chop.g * chop.b + 2.0 * swell.r);
        cover = ramp(0.0, 0.12, depth);
    }
    #ifndef FAR
    if (cover == 0.0) discard;
#endif
    outColour = vec4(seen(mix(light, daylight * 0.8, foam)) * cover, cover);
    WRITE_DEPTH;
}

#elif defined(CHEQUER)

void main() {
    vec2 squares = vPlace.xy * 8.0;
    vec2 side = clamp(2.0 * (abs(fract(squares) - 0.5) - 0.25) / (fwidth(squares) + 1e-5), -1.0, 1.0);
    vec3 colour = PALETTE(0) * (1.0 + 0.16 * side.x * side.y + 0.4 * grainAt(vPlace.xy / 64.0).r);
    vec3 up = normalize(vNormal);
    vec3 light = vSun * 0.85 * unit(dot(up, TO_SUN)) * unshaded(up) + ambient(1.0) + lamplight(up);
    outColour = vec4(seen(colour * light), 1.0);
    WRITE_DEPTH;
}

#else

void main() {
    const vec3 SAND = vec3(0.72, 0.6, 0.38);
    vec4 broad = grainAt(vPlace.xy / 64.0);
    vec4 middle = grainAt(vPlace.yx / 4.0);
    #ifdef FAR
    vec4 fine = vec4(0.0);
#else
    vec4 fine = grainAt(vPlace.xy * 3.0) * ramp(90.0, 50.0, length(vPoint));
#endif
    float ragged = 0.6 * broad.r + 0.5 * middle.r + 0.1 * fine.r;
    float living = GRAIN.w;

    // Soil comes in soft steps, like a painted map.
    float dry = (vCover.x + 0.14 * ragged + 0.2 * middle.r) * 14.0;
    dry = (floor(dry) + ramp(0.3, 0.7, fract(dry))) * 3.0 / 14.0;
    vec3 colour = mix(PALETTE(0), PALETTE(1), unit(dry));
    colour = mix(mix(colour, PALETTE(2), unit(dry - 1.0)), PALETTE(3), unit(dry - 2.0));
    colour = mix(colour, PALETTE(0) * vec3(1.0, 0.62, 0.5), 0.7 * ramp(0.1, 0.9, vCover.z + 0.5 * middle.g));

    float shore = living * ramp(3.6, 3.0, vPlace.z + 4.0 * ragged);
    colour = mix(colour, SAND * (0.72 + 0.28 * ramp(0.0, 0.9, vPlace.z)), shore);

    float steep = 1.0 - vPlace.w + 0.1 * ragged + living * 0.16 * ramp(0.2, 0.46, vCover.y);
    float rock = ramp(0.15, 0.175 + 0.15 * (1.0 - living), steep);
    float strata = sin(vPlace.z * 0.045 + 9.0 * broad.r);
    vec3 stone = mix(PALETTE(4), PALETTE(3) * 0.75, ramp(0.55, 0.8, vCover.x) * living);
    colour = mix(colour, stone * (1.0 + 0.12 * strata + 0.1 * broad.g), rock);

    float snow = ramp(0.49, 0.51, vCover.y + 0.2 * ragged + 0.3 * (vCover.w - 0.5)) * ramp(0.42, 0.36, 1.0 - vPlace.w + 0.2 * ragged);
    colour = mix(colour, PALETTE(5), mix(vCover.y, snow, living));
    colour *= 1.0 + (1.0 - living) * (0.25 * broad.r - 0.5 * (vCover.w - 0.5));

    float hard = max(rock * (1.0 - 0.6 * snow), 0.55 * (1.0 - living));
    colour *= 1.0 + 0.2 * fine.r + 0.07 * fine.g + 0.14 * middle.r;
    vec3 tilt = fine.gba * (0.07 + 0.2 * hard) + middle.gba * (0.05 + 0.3 * hard) + broad.gba * 0.15 * rock * living;

    vec3 smooth_ = normalize(vNormal);
    // Rock shows its very triangles, as if it were cut.
    vec3 facet = normalize(cross(dFdx(vPoint), dFdy(vPoint)) + smooth_ * 1e-12);
    vec3 normal = normalize(mix(smooth_, facet, 0.8 * rock * living) + mat3(MODEL) * tilt);
    float facing = unit(dot(normal, TO_SUN));
    // Dust throws light back where it came from, which is why a full moon is bright to its edge.
    facing = mix(sqrt(facing) * ramp(0.0, 0.12, facing) * 0.9, facing, 0.8 - 0.45 * (1.0 - living) * ramp(2e4, 2e5, length(vPoint)));
    // Turf catches a low sun on its blades, and shades itself under a high one.
    facing = mix(facing, 0.1 * ramp(-0.1, 0.08, dot(smooth_, TO_SUN)) + 0.74 * facing, living * (1.0 - rock));
    facing *= 1.3 - 0.3 * living;
    vec3 around = ambient(vPlace.w) * (1.3 - 0.6 * vCover.w) * (1.0 + 0.6 * tilt.y);
    vec3 light = colour * (vSun * facing * unshaded(smooth_) + lamplight(normal)) + dimmed(colour) * around;
    outColour = vec4(seen(light), 1.0);
    WRITE_DEPTH;
}

#endif
#endif
