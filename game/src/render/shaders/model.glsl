// Lit meshes: solid ones, glass and ghosts.

VARYING vec3 vNormal;
VARYING vec4 vColour;
// Emission, gloss, indoors, and how far it faces up.
VARYING vec4 vSurface;
// How far up its mirror image of the view points.
VARYING float vMirror;

#ifdef VERTEX

void main() {
    vec3 point = placedAxes() * aPosition + placedOrigin();
    vec3 normal = placedNormal(aNormal);
    vec4 colour = aColour / 255.0;
    vNormal = normal;
    vColour = vec4(colour.rgb * colour.rgb, colour.a) * aTint;
#ifdef GHOST
    vColour = vec4(mix(colour.rgb, aTint.rgb * (0.78 + 0.3 * colour.g), 0.74), aTint.a);
#endif
    vSurface = vec4(aSurface, dot(normal, upAt(point)));
    vMirror = dot(reflect(normalize(point), normal), upAt(point));
    emit(point);
}

#elif defined(GHOST)

void main() {
    float head_on = abs(dot(normalize(vNormal), normalize(vPoint)));
    outColour = vec4(vColour.rgb * (0.62 + 0.3 * head_on + 0.14 * vSurface.w), 1.0) * vColour.a;
    WRITE_DEPTH;
}

#else

void main() {
    const vec3 CABIN = vec3(0.42, 0.39, 0.35);
    vec3 normal = normalize(vNormal);
    vec3 ray = normalize(vPoint);
    float gloss = vSurface.y;
    float indoors = vSurface.z;
    float facing = dot(normal, TO_SUN);
    vec3 sun = facing > 0.0 ? vSun * unshaded(normal) : vec3(0.0);
#if QUALITY == 0
    sun *= 1.0 - indoors;
#endif
    // A little light from the eye keeps edges apart where nothing else shines.
    float head_on = abs(dot(normal, ray));
    vec3 around = mix(ambient(vSurface.w), CABIN, indoors) * (0.8 + 0.3 * head_on);
    vec3 light = vColour.rgb * (sun * unit(facing) * 0.85 + lamplight(normal) + vSurface.x);
    light += mix(dimmed(vColour.rgb), vColour.rgb, indoors) * around;
    float glint = pow(unit(dot(normal, normalize(TO_SUN - ray))), 8.0 + 150.0 * gloss * gloss);
    float grazing = (1.0 - head_on) * (1.0 - head_on);
    vec3 sheen = gloss * (sun * glint * gloss * unit(facing * 8.0) + around * (0.04 + 0.5 * grazing * grazing));
    // Polish mirrors a bright horizon over dark ground.
    float horizon = ramp(-0.04, 0.06, vMirror) * (1.0 - 0.75 * vMirror) * (1.0 - indoors);
    sheen += gloss * gloss * gloss * horizon * vSky * (0.3 + 1.1 * grazing);
    // A cool rim parts made and living things from the dark. Plants and stones, with no gloss, have none.
    sheen += unit(gloss * 10.0) * (1.0 - indoors) * grazing * (vColour.rgb + 0.25) * vec3(0.09, 0.13, 0.2);
#ifdef GLASS
    float cover = unit(vColour.a + 0.25 * grazing * grazing + (0.1 + 2.0 * vColour.a) * sheen.g);
    outColour = vec4(seen(light + sheen) * cover, cover);
#else
    outColour = vec4(seen(light + sheen), 1.0);
#endif
    WRITE_DEPTH;
}

#endif
