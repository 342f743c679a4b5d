// Compiled once for each brush, which defines LINE, TEXT, IMAGE or none of them, and perhaps VEILED.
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
#elif defined(TEXT)
    pixel.a *= texelFetch(picture, ivec2(detail.xy), 0).r;
#elif defined(IMAGE)
    // detail: the place in texels, then the pixels to a row. A pixel that holds the edge between two rows gets the
    // exact mix of both, or rows of uneven height would make a pattern. Columns are whole pixels once they are final.
    ivec2 last = textureSize(picture, 0) - 1;
    float edge = floor(detail.y + 0.5);
    ivec2 below = ivec2(detail.x, edge);
    pixel = mix(texelFetch(picture, clamp(below - ivec2(0, 1), ivec2(0), last), 0),
                texelFetch(picture, min(below, last), 0), clamp((detail.y - edge) * detail.z + 0.5, 0.0, 1.0));
#endif
#if defined(VEILED)
    if (gl_FragCoord.z > texelFetch(world_depth, ivec2(gl_FragCoord.xy) - corner, 0).r)
        pixel.a *= HIDDEN_OPACITY;
#endif
}
