// The three faces of a box that are turned to the eye, as a fan around its nearest corner.
layout(location = 0) in vec3 low;
layout(location = 1) in vec3 high;
layout(location = 2) in vec4 own_color;

uniform mat4 transform;
uniform vec3 eye;
uniform vec3 haze;

flat out vec3 color;

const float MOST_HAZE = 0.3;

void main()
{
    // A bit for each corner of the fan: whether it lies on the far side along that axis.
    vec3 far = vec3((ivec3(0x70, 0x1c, 0xc6) >> gl_VertexID) & 1);
    vec3 middle = (low + high) / 2.0;
    vec3 toward = step(middle, eye);
    vec3 at = mix(low, high, abs(toward - far));
    gl_Position = transform * vec4(at, 1.0);

    // A triangle has the colour of its last corner.
    vec3 light = mix(vec3(0.74, 0.45, 0.62), vec3(0.62, 1.06, 0.84), toward);
    float face = gl_VertexID < 4 ? light.x : gl_VertexID < 6 ? light.z : light.y;
    float hazy = MOST_HAZE * smoothstep(-0.5, 2.0, distance(middle, eye) - length(eye));
    color = mix(own_color.rgb * face, haze, hazy);
}
