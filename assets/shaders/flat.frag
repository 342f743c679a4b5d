// Compiled once for each brush, which defines LINE, TEXT or neither, and perhaps VEILED or, for a text, CARRIED.
noperspective in vec4 detail;
in vec4 color;
out vec4 pixel;

uniform sampler2D picture;
uniform sampler2D world_depth;
uniform ivec2 corner;

const float HIDDEN_OPACITY = 0.18;

void main()
{
    pixel = color;
#if defined(LINE)
    // detail: pixels along and across the line from its middle, then half its length and half its width.
    float away = length(vec2(max(abs(detail.x) - detail.z, 0.0), detail.y));
    pixel.a *= clamp(detail.w + 0.5 - away, 0.0, 1.0);
#elif defined(CARRIED)
    pixel.a *= textureLod(picture, detail.xy / vec2(textureSize(picture, 0)), 0.0).r;
#elif defined(TEXT)
    pixel.a *= texelFetch(picture, ivec2(detail.xy), 0).r;
#endif
#if defined(VEILED)
    if (gl_FragCoord.z > texelFetch(world_depth, ivec2(gl_FragCoord.xy) - corner, 0).r)
        pixel.a *= HIDDEN_OPACITY;
#endif
}
