// Two pictures as one for red and cyan glasses, by the least-squares projection of Eric Dubois (2001). It keeps a pure
// red, which here means waiting, in sight of both eyes.
uniform sampler2D left;
uniform sampler2D right;
out vec4 pixel;

// In columns: what the red, the green and the blue of an eye's picture each give.
const mat3 FROM_LEFT = mat3(0.437, -0.062, -0.048, 0.449, -0.062, -0.050, 0.164, -0.024, -0.017);
const mat3 FROM_RIGHT = mat3(-0.011, 0.377, -0.026, -0.032, 0.761, -0.093, -0.007, 0.009, 1.234);
const float GAMMA = 2.2;

vec3 light_of(sampler2D picture)
{
    return pow(texelFetch(picture, ivec2(gl_FragCoord.xy), 0).rgb, vec3(GAMMA));
}

void main()
{
    vec3 light = clamp(FROM_LEFT * light_of(left) + FROM_RIGHT * light_of(right), 0.0, 1.0);
    pixel = vec4(pow(light, vec3(1.0 / GAMMA)), 1.0);
}
