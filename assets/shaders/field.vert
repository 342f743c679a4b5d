// A height field. Light, tint and haze are worked out here: software rendering could not afford them for each pixel.
layout(location = 0) in vec3 place; // within the field's box, from 0 to 1
layout(location = 1) in vec3 normal;
layout(location = 2) in float openness; // how much of the sky is seen

uniform mat4 transform;
uniform vec3 origin;
uniform vec3 size;
uniform vec3 eye;
uniform vec3 tints[3];
uniform vec3 haze;
uniform vec2 strengths; // of the tints, and of the field's faintness

out vec3 surface; // the place on the image, and the height
out vec4 glaze;   // what is added to the image's colour, and what that is first multiplied by

const vec3 SUN = vec3(-0.38, 0.66, 0.65);
const float AMBIENT = 0.56;
const float DIRECT = 0.60;
const float MOST_HAZE = 0.25;
const float LOWLAND_HAZE = 0.27; // quietens the low ground so that heights stand out; less on a light background
const float FAINT_HAZE = 0.62;

void main()
{
    vec3 at = origin + place * size;
    gl_Position = transform * vec4(at, 1.0);
    surface = place.xzy;

    float height = place.y;
    vec3 tint = mix(mix(tints[0], tints[1], clamp(height * 3.0 - 0.9, 0.0, 1.0)), tints[2],
                    clamp(height * 2.4 - 1.4, 0.0, 1.0));
    float tinted = smoothstep(0.01, 0.34, height) * strengths.x;
    float light = (AMBIENT + DIRECT * max(dot(normal, SUN), 0.0)) * mix(openness, 1.0, strengths.y);
    float beyond_middle = (distance(at, eye) - distance(origin + size / 2.0, eye)) / length(size);
    float hazy = MOST_HAZE * smoothstep(-0.15, 0.5, beyond_middle) + LOWLAND_HAZE * (1.0 - haze.g / 2.0) * strengths.x;
    hazy = mix(hazy * (1.0 - tinted), FAINT_HAZE, strengths.y);
    glaze = vec4(mix(tint * tinted * light, haze, hazy), (1.0 - tinted) * light * (1.0 - hazy));
}
