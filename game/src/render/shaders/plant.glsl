// Trees, grass and flowers, which bend to gusts and let some light through. The alpha of the tint
// is where a plant stands along the wind, and gloss is how far a vertex sways.

VARYING vec4 vNormal;
// Its colour, and how much light comes through.
VARYING vec4 vColour;

#ifdef VERTEX

void main() {
    vec3 origin = placedOrigin();
    vec3 up = upAt(origin);
    vec3 downwind = normalize(cross(vec3(0.001, 1.0, 0.0), up));
    float phase = aTint.a - SECONDS * 0.5 * PI;
    float gust = 0.3 + 0.55 * sin(phase) + 0.25 * sin(3.0 * phase + 7.0 * aPosition.x);
    vec3 point = placedAxes() * aPosition + origin + downwind * gust * aSurface.y * length(placedAxes()[1]);
    vec3 normal = placedNormal(aNormal);
    vec4 colour = aColour / 255.0;
    vNormal = vec4(normal, dot(normal, up));
    // Bark, stems and snow keep their own colour.
    vColour = vec4(colour.rgb * colour.rgb * mix(vec3(1.0), aTint.rgb, colour.a), aSurface.x);
    emit(point);
}

#else

void main() {
    vec3 normal = normalize(vNormal.xyz);
    float facing = dot(normal, TO_SUN);
    float against = unit(dot(normalize(vPoint), TO_SUN));
    float through = vColour.a * (0.16 + 0.9 * against * against * against);
    // A leaf is not shaded by the skin of its own crown.
    vec3 sun = vSun * unshaded(normal + 2.0 * TO_SUN);
    vec3 light = vColour.rgb * (sun * (unit(0.75 * facing + 0.15) + through * vec3(1.2, 1.1, 0.5)) + lamplight(normal));
    outColour = vec4(seen(light + dimmed(vColour.rgb) * ambient(vNormal.w)), 1.0);
    WRITE_DEPTH;
}

#endif
