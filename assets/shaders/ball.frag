// With FINE defined, alpha says how much of the pixel is covered.
noperspective in vec2 offset;
flat in vec4 color;
out vec4 pixel;

const vec3 SUN = vec3(-0.4, 0.55, 0.73);

void main()
{
    float away = dot(offset, offset);
#if defined(FINE)
    float covered = clamp((1.0 - sqrt(away)) * color.a + 0.5, 0.0, 1.0);
#else
    float covered = step(away, 1.0);
#endif
    if (covered == 0.0)
        discard;
    float lit = max(dot(vec3(offset, sqrt(max(1.0 - away, 0.0))), SUN), 0.0);
    pixel = vec4(color.rgb * (0.52 + 0.58 * lit), covered);
}
