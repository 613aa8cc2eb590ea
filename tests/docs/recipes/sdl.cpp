#define SDL_MAIN_HANDLED
#include <SDL.h>

#include "click.hpp"

rp::Screen screen_of(SDL_Window* window) {
    glm::ivec2 size, pixels;
    SDL_GetWindowSize(window, &size.x, &size.y);
    SDL_GetWindowSizeInPixels(window, &pixels.x, &pixels.y);
    return {.convention = rp::opengl, .window = {size.x, size.y}, .framebuffer = {pixels.x, pixels.y}};
}

rp::WindowPoint cursor_of(const SDL_MouseButtonEvent& event) {
    return {event.x, event.y};
}

rp::Screen screen_of(SDL_Renderer* renderer) {
    glm::ivec2 size;
    glm::vec2 scale;
    SDL_RenderGetLogicalSize(renderer, &size.x, &size.y);
    SDL_RenderGetScale(renderer, &scale.x, &scale.y);
    const glm::vec2 pixels = glm::round(glm::vec2(size) * scale);
    return {.convention = rp::opengl, .window = {size.x, size.y}, .framebuffer = {pixels.x, pixels.y}};
}

TEST_CASE("sdl") {
    REQUIRE(SDL_Init(SDL_INIT_VIDEO) == 0);
    SDL_Window* window = SDL_CreateWindow("", 70, 30, 400, 300, SDL_WINDOW_ALLOW_HIGHDPI);
    REQUIRE(window);
    SDL_MouseButtonEvent event{};
    event.x = 250;
    event.y = 75;
    CHECK(recipes::check_click(screen_of(window), cursor_of(event)) == rp::Pixel{250, 224});

    // In a window of 1,000 x 600, a logical size of 400 x 300 is doubled, and has a bar of 100 on either
    // side.
    SDL_SetWindowSize(window, 1000, 600);
    SDL_Renderer* renderer = SDL_CreateRenderer(window, -1, SDL_RENDERER_SOFTWARE);
    REQUIRE(SDL_RenderSetLogicalSize(renderer, 400, 300) == 0);
    SDL_Event sent{};
    sent.button = {SDL_MOUSEBUTTONDOWN, 0,  SDL_GetWindowID(window), 0, SDL_BUTTON_LEFT, SDL_PRESSED, 1, 0,
                   100 + 500,           150};
    SDL_Event received{};
    REQUIRE(SDL_PushEvent(&sent) == 1);
    REQUIRE(SDL_PeepEvents(&received, 1, SDL_GETEVENT, SDL_MOUSEBUTTONDOWN, SDL_MOUSEBUTTONDOWN) == 1);
    CHECK(recipes::check_click(screen_of(renderer), cursor_of(received.button)) == rp::Pixel{500, 449});
    SDL_DestroyRenderer(renderer);
    SDL_DestroyWindow(window);
    SDL_Quit();
}
