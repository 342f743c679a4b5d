// A square that faces the eye, on which a sphere is painted.
layout(location = 0) in vec3 middle;
layout(location = 1) in float radius;
layout(location = 2) in vec4 own_color;

uniform mat4 transform;
uniform vec4 lens; // the projection's scale along x and y, and the picture's size
uniform vec3 eye;
uniform vec3 haze;

noperspective out vec2 offset; // in radii
flat out vec4 color;           // and the radius in pixels

const float MOST_HAZE = 0.35;
const float LEAST_PIXELS = 0.9;

void main()
{
    gl_Position = transform * vec4(middle, 1.0);
    float pixels = max(radius * lens.y * lens.w / 2.0 / max(gl_Position.w, 1e-3), LEAST_PIXELS);
    offset = (vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0) * (1.0 + 0.5 / pixels);
    gl_Position.xy += offset * pixels * 2.0 / lens.zw * gl_Position.w;
    float hazy = MOST_HAZE * smoothstep(-0.5, 2.0, distance(middle, eye) - length(eye));
    color = vec4(mix(own_color.rgb, haze, hazy), pixels);
}
