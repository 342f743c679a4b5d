in vec3 surface;
in vec2 light;
out vec4 pixel;

uniform sampler2D picture;
uniform vec3 tints[2];
uniform vec3 haze;

void main()
{
    float height = surface.z;
    vec3 tint = mix(tints[0], tints[1], clamp(height * 2.0 - 1.0, 0.0, 1.0));
    vec3 color = mix(texture(picture, surface.xy).rgb, tint, smoothstep(0.02, 0.42, height));
    pixel = vec4(mix(color * light.x, haze, light.y * (1.0 - height)), 1.0);
}
