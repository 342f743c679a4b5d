// With FINE defined, for a picture at rest, the image is filtered over the pixel and contour lines are drawn.
in vec3 surface;
in vec2 light;
out vec4 pixel;

uniform sampler2D picture;
uniform vec3 tints[3];
uniform vec3 haze;
uniform float contour;

const float LOWLAND_HAZE = 0.27; // quietens the low ground so that heights stand out; less on a light background
const float CONTOUR_SHADE = 0.22;

vec3 own_color()
{
#if defined(FINE)
    vec2 one = dFdx(surface.xy) * 0.45 + dFdy(surface.xy) * 0.2;
    vec2 other = dFdy(surface.xy) * 0.45 - dFdx(surface.xy) * 0.2;
    return (texture(picture, surface.xy + one).rgb + texture(picture, surface.xy - one).rgb +
            texture(picture, surface.xy + other).rgb + texture(picture, surface.xy - other).rgb) / 4.0;
#else
    return texelFetch(picture, ivec2(min(surface.xy, 0.9999) * vec2(textureSize(picture, 0))), 0).rgb;
#endif
}

void main()
{
    float height = surface.z;
    vec3 tint = mix(mix(tints[0], tints[1], clamp(height * 3.0 - 0.9, 0.0, 1.0)), tints[2],
                    clamp(height * 2.4 - 1.4, 0.0, 1.0));
    float tinted = smoothstep(0.01, 0.34, height);
    vec3 color = mix(own_color(), tint, tinted) * light.x;
#if defined(FINE)
    float level = height / contour;
    float pixels_away = abs(level - max(round(level), 1.0)) / max(fwidth(level), 1e-4);
    color *= 1.0 - CONTOUR_SHADE * clamp(1.1 - pixels_away, 0.0, 1.0);
#endif
    float hazy = light.y + LOWLAND_HAZE * (1.0 - haze.g / 2.0);
    pixel = vec4(mix(color, haze, hazy * (1.0 - tinted)), 1.0);
}
