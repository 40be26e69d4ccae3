// A cloud: bright towards the light, rimmed against it, and cool beneath.

VARYING vec3 vNormal;
VARYING float vHeight;

#ifdef VERTEX

void main() {
    vNormal = placedNormal(aNormal);
    vHeight = aPosition.y;
    emit(placedAxes() * aPosition + placedOrigin());
}

#else

void main() {
    float range = length(vPoint);
    if (dither() > ramp(40.0, 260.0, range)) discard;
    vec3 normal = normalize(vNormal);
    vec3 ray = vPoint / range;
    float lit = ramp(-0.75, 0.75, dot(normal, TO_SUN));
    float rim = 1.0 - abs(dot(normal, ray));
    float lining = rim * rim * (0.12 + 0.2 * min(glareAt(dot(ray, TO_SUN)), 5.0));
    float body = 0.92 + 0.08 * ramp(-0.1, 0.25, vHeight);
    outColour = vec4(seen(body * (vSun * vSun / SUNLIGHT * (0.16 + 0.66 * lit + lining) + vSky * vec3(0.85, 1.0, 1.2))), 1.0);
    WRITE_DEPTH;
}

#endif
