// A height field. Light is worked out here and not for each pixel, which software rendering could not afford.
layout(location = 0) in vec3 place; // within the field's box, from 0 to 1
layout(location = 1) in vec3 normal;
layout(location = 2) in float openness; // how much of the sky is seen

uniform mat4 transform;
uniform vec3 origin;
uniform vec3 size;
uniform vec3 eye;

out vec3 surface; // the place on the image, and the height
out vec2 light;   // what multiplies the colour, and the share of haze

const vec3 SUN = vec3(-0.38, 0.66, 0.65);
const float AMBIENT = 0.56;
const float DIRECT = 0.60;
const float MOST_HAZE = 0.25;

void main()
{
    vec3 at = origin + place * size;
    gl_Position = transform * vec4(at, 1.0);
    surface = place.xzy;

    float beyond_middle = (distance(at, eye) - distance(origin + size / 2.0, eye)) / length(size);
    light = vec2((AMBIENT + DIRECT * max(dot(normal, SUN), 0.0)) * openness,
                 MOST_HAZE * smoothstep(-0.15, 0.5, beyond_middle));
}
