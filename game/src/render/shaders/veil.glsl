// Thin, high cloud: streaks from the ground, and swirls from orbit. A sheet is bent into the part of
// its shell that the planet does not hide. MODEL turns directions into the clouds' own axes.

// The direction from the planet's centre, and how much shows there.
VARYING vec4 vWhere;

#ifdef VERTEX

void main() {
    float shell = AIR.w + 0.5 * AIR_TOP;
    float range = length(AIR.xyz);
    vec3 up = -AIR.xyz / range;
    float widest = acos(min(AIR.w / range, 1.0)) + (range > shell ? 0.5 : 1.0) * acos(AIR.w / shell);
    float angle = widest * mix(aPosition.y * aPosition.y, aPosition.y, unit(range / shell - 1.0));
    vec3 east = normalize(cross(up, abs(up.y) < 0.9 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0)));
    float turn = 2.0 * PI * fract(aPosition.x);
    vec3 out_ = up * cos(angle) + (east * cos(turn) + cross(up, east) * sin(turn)) * sin(angle);
    // It melts away round a camera that passes through.
    float shown = ramp(100.0, 1500.0, abs(range - shell)) * mix(0.55, 1.0, ramp(0.0, 12000.0, range - shell));
    vWhere = vec4(mat3(MODEL) * out_, shown * ramp(1.0, 0.85, aPosition.y));
    emit(AIR.xyz + out_ * shell);
}

#else

void main() {
    vec3 at = normalize(vWhere.xyz);
    vec2 front = vec2(texture(uGrain, at.xy * vec2(0.16, 0.34)).r, texture(uGrain, at.zy * vec2(0.16, 0.34) + 0.37).r) - 0.5;
    vec2 swirl = 0.35 * front;
    float wisps = texture(uGrain, at.xy * vec2(0.5, 1.5) + swirl).r + texture(uGrain, at.zy * vec2(0.5, 1.5) - swirl.yx).r - 1.0;
    float cover = ramp(-0.02, 0.34, front.x + front.y + 0.6 * wisps) * 0.72 * vWhere.w;
    float lining = 0.7 + 0.15 * min(glareAt(dot(normalize(vPoint), TO_SUN)), 4.0);
    outColour = vec4(seen(cloudlight() * lining + vSky * 1.3), 1.0) * cover;
    WRITE_DEPTH;
}

#endif
