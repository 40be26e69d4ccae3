// Stretches the finished picture, which is bound in place of the grain, over the window.

VARYING vec2 vSpot;

#ifdef VERTEX
void main() {
    vSpot = aPosition.xy;
    gl_Position = vec4(vSpot * 2.0 - 1.0, 0.0, 1.0);
}
#else
void main() {
    outColour = vec4(texture(uGrain, vSpot).rgb, 1.0);
}
#endif
