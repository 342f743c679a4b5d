layout(location = 0) in vec3 at;
layout(location = 1) in vec4 corner_surface;

uniform mat4 transform;

out vec4 surface; // the place on the image, the light, and the share of haze

void main()
{
    gl_Position = transform * vec4(at, 1.0);
    surface = corner_surface;
}
