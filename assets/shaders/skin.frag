// With FINE defined, for a picture at rest, the image is filtered over the pixel. Its cells keep their edges.
in vec4 surface;
out vec4 pixel;

uniform sampler2D picture;
uniform vec3 haze;

vec3 cell_at(vec2 place)
{
    return texelFetch(picture, ivec2(clamp(place, 0.0, 0.99999) * vec2(textureSize(picture, 0))), 0).rgb;
}

void main()
{
#if defined(FINE)
    vec2 one = dFdx(surface.xy) * 0.375 + dFdy(surface.xy) * 0.125;
    vec2 other = dFdy(surface.xy) * 0.375 - dFdx(surface.xy) * 0.125;
    vec3 color = (cell_at(surface.xy + one) + cell_at(surface.xy - one) + cell_at(surface.xy + other) +
                  cell_at(surface.xy - other)) / 4.0;
#else
    vec3 color = cell_at(surface.xy);
#endif
    pixel = vec4(mix(color * surface.z, haze, surface.w), 1.0);
}
