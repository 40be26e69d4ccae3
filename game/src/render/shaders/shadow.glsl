// What hides the sun, as the sun sees it: the depth of a mesh, or the soft shade of a cloud.

VARYING vec3 vAcross;

#if defined(SHADOW) && defined(VERTEX)

void main() {
    vec3 lit = mat3(SUNWARD) * (placedAxes() * aPosition + placedOrigin());
    vAcross = vec3((lit.xy - aTint.xy) * aTint.z, -lit.z / SHADOW_DEPTH);
    gl_Position = vec4((vAcross.x + 2.0 * aTint.w + 1.0) / float(MAPS) - 1.0, vAcross.yz, 1.0);
}

#elif defined(SHADOW)

void main() {
#if MAPS > 1
    if (abs(vAcross.x) > 1.0) discard;
#endif
    outColour = vec4(1.0);
}

#elif defined(VERTEX)

void main() {
    vec2 corner = aPosition.xy * 2.0 - 1.0;
    vec3 lit = mat3(SUNWARD) * (placedAxes() * vec3(corner.x * 1.15, 0.0, corner.y * 0.85) + placedOrigin());
    vAcross = vec3(corner, aTint.x);
    gl_Position = vec4((lit.xy - OVERCAST.xy) * OVERCAST.z, 0.0, 1.0);
}

#else

void main() {
    float turn = atan(vAcross.y, vAcross.x + 1e-6);
    float lobes = 0.86 + 0.08 * sin(5.0 * turn + vAcross.z) + 0.05 * sin(3.0 * turn - 2.0 * vAcross.z);
    outColour = vec4(ramp(1.0, 0.78, length(vAcross.xy) / lobes));
}

#endif
