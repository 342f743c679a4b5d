#include <cmath>
#include <map>
#include <string>

#include <backends/imgui_impl_opengl3.h>
#include <epoxy/gl.h>
#include <imgui.h>
#include <imgui_freetype.h>
#include <imgui_internal.h>

extern "C" {
#include "app/panels/toolkit.h"
}

namespace
{

constexpr float DRAG_THRESHOLD_POINTS = 4;
constexpr float SCROLL_BAR_POINTS = 9;
constexpr float DOUBLE_CLICK_SECONDS = 0.4F;
constexpr float SHORTEST_PASS_SECONDS = 1e-4F;

constexpr struct {
    ImGuiKey imgui;
    uint32_t key;
} editing_keys[] = {
    {ImGuiKey_Backspace, RS_KEY_BACKSPACE},
    {ImGuiKey_Delete, RS_KEY_DELETE},
    {ImGuiKey_LeftArrow, RS_KEY_LEFT},
    {ImGuiKey_RightArrow, RS_KEY_RIGHT},
    {ImGuiKey_Home, RS_KEY_HOME},
    {ImGuiKey_End, RS_KEY_END},
    {ImGuiKey_A, 'a'},
};

struct texture {
    GLuint name;
    uint64_t stamp;
};

} // namespace

struct rs_toolkit {
    float scale = 1;
    rs_time clock = 0;
    std::map<std::string, texture> textures;
};

static ImVec2 pixels(const rs_toolkit *toolkit, float x, float y)
{
    return {std::round(x * toolkit->scale), std::round(y * toolkit->scale)};
}

static ImRect pixels(const rs_toolkit *toolkit, rs_box box)
{
    return {pixels(toolkit, box.left, box.top), pixels(toolkit, box.right, box.bottom)};
}

static ImU32 packed(rs_color color)
{
    return IM_COL32(color.red, color.green, color.blue, color.alpha);
}

static ImFont *font_at(unsigned font)
{
    return ImGui::GetIO().Fonts->Fonts[static_cast<int>(font)];
}

rs_toolkit *rs_toolkit_create(void)
{
    ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.ConfigInputTextCursorBlink = false;
    io.MouseDoubleClickTime = DOUBLE_CLICK_SECONDS;
    io.Fonts->FontBuilderIO = ImGuiFreeType::GetBuilderForFreeType();
    io.Fonts->FontBuilderFlags = ImGuiFreeTypeBuilderFlags_LightHinting;
    io.Fonts->Flags = ImFontAtlasFlags_NoMouseCursors;
    for (const auto &editing : editing_keys)
        io.KeyMap[editing.imgui] = editing.imgui;
    ImGuiStyle &style = ImGui::GetStyle();
    style.WindowPadding = style.FramePadding = style.ItemSpacing = {0, 0};
    style.WindowMinSize = {1, 1};
    style.WindowBorderSize = 0;
    style.Colors[ImGuiCol_FrameBg] = style.Colors[ImGuiCol_ScrollbarBg] = {0, 0, 0, 0};
    ImGui_ImplOpenGL3_Init("#version 330 core");
    ImGui_ImplOpenGL3_CreateDeviceObjects();
    return new rs_toolkit;
}

void rs_toolkit_destroy(rs_toolkit **toolkit)
{
    if (!*toolkit)
        return;
    for (const auto &entry : (*toolkit)->textures)
        glDeleteTextures(1, &entry.second.name);
    ImGui_ImplOpenGL3_Shutdown();
    ImGui::DestroyContext();
    delete *toolkit;
    *toolkit = nullptr;
}

static void feed_key(ImGuiIO &io, uint32_t key)
{
    uint32_t bare = key & (RS_KEY_SHIFT - 1);
    io.KeyShift = key & RS_KEY_SHIFT;
    io.KeyCtrl = key & RS_KEY_CONTROL;
    for (const auto &editing : editing_keys) {
        io.KeysDown[editing.imgui] = bare == editing.key;
        io.KeysDownDuration[editing.imgui] = -1; /* so that the same key in two passes is two presses */
    }
    if (key && key < RS_KEY_ESCAPE)
        io.AddInputCharacter(key);
}

void rs_toolkit_begin_pass(rs_toolkit *toolkit, rs_screen screen, const rs_controls *controls)
{
    ImGuiIO &io = ImGui::GetIO();
    io.DisplaySize = {static_cast<float>(screen.width), static_cast<float>(screen.height)};
    io.DeltaTime =
        ImClamp(static_cast<float>(rs_seconds(controls->clock - toolkit->clock)), SHORTEST_PASS_SECONDS, 1.F);
    io.MousePos = controls->inside ? ImVec2(controls->x, controls->y) : ImVec2(-FLT_MAX, -FLT_MAX);
    for (int button = 0; button < RS_MOUSE_BUTTONS; button++)
        io.MouseDown[button] = controls->buttons[button];
    io.MouseWheel = controls->notches;
    io.MouseDragThreshold = DRAG_THRESHOLD_POINTS * screen.scale;
    feed_key(io, controls->key);
    ImGui::GetStyle().ScrollbarSize = std::round(SCROLL_BAR_POINTS * screen.scale);
    toolkit->clock = controls->clock;
    toolkit->scale = screen.scale;
    ImGui::NewFrame();
}

void rs_toolkit_end_pass(rs_toolkit *)
{
    ImGui::Render();
}

void rs_toolkit_draw(rs_toolkit *)
{
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

bool rs_toolkit_load_fonts(rs_toolkit *, const rs_font_recipe *recipes, size_t count, const uint16_t *ranges)
{
    ImFontAtlas *atlas = ImGui::GetIO().Fonts;
    atlas->Clear();
    for (const rs_font_recipe *recipe = recipes; recipe < recipes + count; recipe++) {
        for (const char *const *path = recipe->paths; *path; path++) {
            size_t size = 0;
            void *bytes = ImFileLoadToMemory(*path, "rb", &size);
            if (!bytes)
                return false;
            ImFontConfig config;
            config.MergeMode = path != recipe->paths;
            atlas->AddFontFromMemoryTTF(bytes, static_cast<int>(size), recipe->size, &config, ranges);
        }
    }
    if (!atlas->Build())
        return false;
    ImGui_ImplOpenGL3_DestroyFontsTexture();
    return ImGui_ImplOpenGL3_CreateFontsTexture();
}

bool rs_toolkit_has_glyph(const rs_toolkit *, unsigned font, uint16_t character)
{
    return font_at(font)->FindGlyphNoFallback(character) != nullptr;
}

float rs_toolkit_advance(const rs_toolkit *toolkit, unsigned font, uint16_t character)
{
    return font_at(font)->GetCharAdvance(character) / toolkit->scale;
}

float rs_toolkit_begin_area(rs_toolkit *toolkit, const char *name, rs_box box, rs_area_kind kind)
{
    bool floats = kind != RS_AREA_FIXED && kind != RS_AREA_SCROLLING;
    ImGuiWindowFlags flags = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                             ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoNav |
                             ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoBringToFrontOnFocus;
    if (kind != RS_AREA_SCROLLING && kind != RS_AREA_FLOATING_SCROLLING)
        flags |= ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;
    if (kind == RS_AREA_PASSIVE)
        flags |= ImGuiWindowFlags_NoInputs;
    ImRect rectangle = pixels(toolkit, box);
    ImGui::SetNextWindowPos(rectangle.Min);
    ImGui::SetNextWindowSize(ImMax(rectangle.GetSize(), {1, 1}));
    ImGui::Begin(name, nullptr, flags);
    if (floats)
        ImGui::BringWindowToDisplayFront(ImGui::GetCurrentWindow());
    return box.top - ImGui::GetScrollY() / toolkit->scale;
}

void rs_toolkit_extend_area(rs_toolkit *toolkit, float bottom)
{
    ImGui::SetCursorScreenPos({ImGui::GetWindowPos().x, std::floor(bottom * toolkit->scale)});
}

void rs_toolkit_end_area(rs_toolkit *)
{
    ImGui::End();
}

void rs_toolkit_color_controls(rs_toolkit *, rs_color text, rs_color bar, rs_color selection)
{
    ImVec4 *colors = ImGui::GetStyle().Colors;
    colors[ImGuiCol_Text] = ImColor(packed(text));
    colors[ImGuiCol_ScrollbarGrab] = ImColor(packed(bar));
    colors[ImGuiCol_ScrollbarGrabHovered] = colors[ImGuiCol_ScrollbarGrabActive] = colors[ImGuiCol_TextSelectedBg] =
        ImColor(packed(selection));
}

rs_touch rs_toolkit_touch(rs_toolkit *toolkit, const char *name, size_t number, rs_box box)
{
    const ImGuiIO &io = ImGui::GetIO();
    ImRect rectangle = pixels(toolkit, box);
    ImGuiID id = ImHashData(&number, sizeof number, ImGui::GetID(name));
    ImGui::KeepAliveID(id);
    rs_touch touch = {};
    if (!ImGui::ItemAdd(rectangle, id))
        return touch;
    bool was_active = GImGui->ActiveId == id;
    int held_button = GImGui->ActiveIdMouseButton;
    bool released =
        ImGui::ButtonBehavior(rectangle, id, &touch.hovered, &touch.held, ImGuiButtonFlags_MouseButtonMask_);
    /* A button that is let go beside its box gives no release. */
    bool let_go = was_active && !touch.held;
    if (!touch.held && !released && !let_go)
        return touch;
    int button = ImMax(was_active ? held_button : GImGui->ActiveIdMouseButton, 0);
    bool moved = io.MouseDragMaxDistanceSqr[button] >= io.MouseDragThreshold * io.MouseDragThreshold;
    touch.dragged = touch.held && moved;
    touch.dropped = let_go && moved;
    touch.clicked = released && !moved && io.MouseReleased[ImGuiMouseButton_Left];
    touch.double_clicked = touch.clicked && io.MouseClickedLastCount[ImGuiMouseButton_Left] == 2;
    touch.pressed_at = {io.MouseClickedPos[button].x / toolkit->scale, io.MouseClickedPos[button].y / toolkit->scale,
                        0};
    return touch;
}

bool rs_toolkit_field(rs_toolkit *toolkit, const char *name, rs_box box, unsigned font, char *text, size_t size)
{
    ImRect rectangle = pixels(toolkit, box);
    ImGui::PushFont(font_at(font));
    ImGui::PushID(name);
    ImGui::SetCursorScreenPos({rectangle.Min.x, std::floor(rectangle.GetCenter().y - ImGui::GetFontSize() / 2)});
    ImGui::SetNextItemWidth(rectangle.GetWidth());
    ImGuiID id = ImGui::GetID("");
    if (ImGui::GetActiveID() == 0 && !ImGui::IsAnyMouseDown()) {
        /* Takes effect at once, where SetKeyboardFocusHere would lose the next two characters. */
        GImGui->NavActivateInputId = id;
        GImGui->NavActivateFlags = ImGuiActivateFlags_PreferInput;
    }
    bool changed = ImGui::InputText("", text, size);
    ImGui::PopID();
    ImGui::PopFont();
    return changed;
}

void rs_toolkit_fill(rs_toolkit *toolkit, rs_box box, float radius, rs_color color)
{
    ImRect rectangle = pixels(toolkit, box);
    ImGui::GetWindowDrawList()->AddRectFilled(rectangle.Min, rectangle.Max, packed(color), radius * toolkit->scale);
}

void rs_toolkit_outline(rs_toolkit *toolkit, rs_box box, float radius, float width, rs_color color)
{
    float thickness = ImMax(std::floor(width * toolkit->scale), 1.F);
    ImRect rectangle = pixels(toolkit, box);
    rectangle.Expand((1 - thickness) / 2);
    ImGui::GetWindowDrawList()->AddRect(rectangle.Min, rectangle.Max, packed(color), radius * toolkit->scale, 0,
                                        thickness);
}

void rs_toolkit_gradient(rs_toolkit *toolkit, rs_box box, rs_color left, rs_color right)
{
    ImRect rectangle = pixels(toolkit, box);
    ImGui::GetWindowDrawList()->AddRectFilledMultiColor(rectangle.Min, rectangle.Max, packed(left), packed(right),
                                                        packed(right), packed(left));
}

void rs_toolkit_path(rs_toolkit *toolkit, const rs_point *points, size_t count, float width, rs_color color)
{
    ImDrawList *list = ImGui::GetWindowDrawList();
    for (size_t index = 0; index < count; index++)
        list->PathLineTo({points[index].x * toolkit->scale, points[index].y * toolkit->scale});
    if (width > 0)
        list->PathStroke(packed(color), 0, width * toolkit->scale);
    else
        list->PathFillConvex(packed(color));
}

void rs_toolkit_image(rs_toolkit *toolkit, const char *name, rs_box box, const rs_image *image)
{
    texture &kept = toolkit->textures[name];
    if (!kept.name || kept.stamp != image->stamp) {
        if (!kept.name)
            glGenTextures(1, &kept.name);
        glBindTexture(GL_TEXTURE_2D, kept.name);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, static_cast<GLsizei>(image->width),
                     static_cast<GLsizei>(image->height), 0, GL_RGBA, GL_UNSIGNED_BYTE, image->pixels);
        kept.stamp = image->stamp;
    }
    ImRect rectangle = pixels(toolkit, box);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): ImGui carries a texture's number in a pointer
    ImTextureID id = reinterpret_cast<ImTextureID>(static_cast<uintptr_t>(kept.name));
    ImGui::GetWindowDrawList()->AddImage(id, rectangle.Min, rectangle.Max);
}

void rs_toolkit_glyph(rs_toolkit *toolkit, unsigned font, rs_point at, uint16_t character, rs_color color)
{
    const ImFont *face = font_at(font);
    const ImFontGlyph *capital = face->FindGlyph('H');
    ImVec2 corner = pixels(toolkit, at.x, at.y - (capital->Y0 + capital->Y1) / 2 / toolkit->scale);
    face->RenderChar(ImGui::GetWindowDrawList(), face->FontSize, corner, packed(color), character);
}
