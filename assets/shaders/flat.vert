// Unlit geometry that is already projected.
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 corner_detail;
layout(location = 2) in vec4 corner_color;

noperspective out vec4 detail;
out vec4 color;

void main()
{
    gl_Position = position;
    detail = corner_detail;
    color = corner_color;
}
