#include "render3d/textures.h"

enum { FRAMES_KEPT = 4 };

GLuint rs_texture_create(GLint filter)
{
    GLuint name = 0;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return name;
}

/* An image that is larger than the driver takes loses evenly spread rows and columns. */
static void upload(const rs_image *image)
{
    GLint largest = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &largest);
    size_t width = RS_MIN(image->width, (uint32_t)largest);
    size_t height = RS_MIN(image->height, (uint32_t)largest);
    rs_color *reduced = width < image->width || height < image->height ? RS_NEW(rs_color, width * height) : NULL;
    for (size_t row = 0; reduced && row < height; row++) {
        const rs_color *source = &image->pixels[row * image->height / height * image->width];
        for (size_t column = 0; column < width; column++)
            reduced[row * width + column] = source[column * image->width / width];
    }
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, (GLsizei)width, (GLsizei)height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 reduced ? reduced : image->pixels);
    free(reduced);
}

void rs_textures_bind(rs_textures *textures, const rs_image *image)
{
    for (size_t index = 0; index < textures->kept.count; index++) {
        rs_texture *texture = &textures->kept.items[index];
        if (texture->stamp == image->stamp) {
            texture->last_frame = textures->frame;
            glBindTexture(GL_TEXTURE_2D, texture->name);
            return;
        }
    }
    RS_ARRAY_PUSH(textures->kept, (rs_texture){rs_texture_create(GL_LINEAR), image->stamp, textures->frame});
    upload(image);
}

void rs_textures_end_frame(rs_textures *textures)
{
    textures->frame++;
    size_t count = 0;
    for (size_t index = 0; index < textures->kept.count; index++) {
        rs_texture texture = textures->kept.items[index];
        if (textures->frame - texture.last_frame > FRAMES_KEPT)
            glDeleteTextures(1, &texture.name);
        else
            textures->kept.items[count++] = texture;
    }
    textures->kept.count = count;
}

void rs_textures_release(rs_textures *textures)
{
    for (size_t index = 0; index < textures->kept.count; index++)
        glDeleteTextures(1, &textures->kept.items[index].name);
    RS_ARRAY_RELEASE(textures->kept);
}
