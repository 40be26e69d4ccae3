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
    float lit = ramp(-0.45, 0.6, dot(normal, TO_SUN));
    float rim = 1.0 - abs(dot(normal, ray));
    float lining = rim * rim * (0.14 + 0.3 * min(glareAt(dot(ray, TO_SUN)), 5.0));
    float top = ramp(-0.12, 0.22, vHeight);
    vec3 sun = cloudlight();
    outColour = vec4(seen(sun * (0.1 + 0.1 * top + 0.58 * lit + lining) + vSky * vec3(0.9, 1.05, 1.25)), 1.0);
    WRITE_DEPTH;
}

#endif
