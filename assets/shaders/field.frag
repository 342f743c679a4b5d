// With FINE defined, for a picture at rest, the image is filtered over the pixel and contour lines are drawn.
in vec3 surface;
in vec4 glaze;
out vec4 pixel;

uniform sampler2D picture;
uniform float contour;

const float CONTOUR_SHADE = 0.22;
const float SHARPENING = -0.3; // levels of the mipmap: the four samples blur it already

vec3 own_color()
{
#if defined(FINE)
    vec2 one = dFdx(surface.xy) * 0.45 + dFdy(surface.xy) * 0.2;
    vec2 other = dFdy(surface.xy) * 0.45 - dFdx(surface.xy) * 0.2;
    return (texture(picture, surface.xy + one, SHARPENING).rgb + texture(picture, surface.xy - one, SHARPENING).rgb +
            texture(picture, surface.xy + other, SHARPENING).rgb + texture(picture, surface.xy - other, SHARPENING).rgb) /
           4.0;
#else
    return texelFetch(picture, ivec2(min(surface.xy, 0.9999) * vec2(textureSize(picture, 0))), 0).rgb;
#endif
}

void main()
{
    vec3 color = own_color() * glaze.a + glaze.rgb;
#if defined(FINE)
    float level = surface.z / contour;
    float pixels_away = abs(level - max(round(level), 1.0)) / max(fwidth(level), 1e-4);
    color *= 1.0 - CONTOUR_SHADE * clamp(1.1 - pixels_away, 0.0, 1.0);
#endif
    pixel = vec4(color, 1.0);
}
