#include <QApplication>
#include <QMouseEvent>
#include <QOpenGLFunctions>
#include <QOpenGLWidget>

#include <qtestmouse.h>
#include <qtestsupport_widgets.h>

#include "click.hpp"

rp::Screen screen_of(const QOpenGLWidget& widget) {
    // The widget rounds the size of its framebuffer, but truncates the viewport that it sets for paintGL.
    const double ratio = widget.devicePixelRatio();
    const QSize pixels = widget.size() * ratio;
    return {.convention = rp::opengl,
            .window = {widget.width(), widget.height()},
            .framebuffer = {pixels.width(), pixels.height()},
            .viewport =
                rp::Viewport{0, 0, std::floor(widget.width() * ratio), std::floor(widget.height() * ratio)}};
}

rp::WindowPoint cursor_of(const QMouseEvent& event) {
    return {event.position().x(), event.position().y()};
}

TEST_CASE("qt") {
    struct View : QOpenGLWidget {
        using QOpenGLWidget::QOpenGLWidget;
        void paintGL() override { context()->functions()->glGetIntegerv(GL_VIEWPORT, viewport.data()); }
        std::array<GLint, 4> viewport{};
        void mousePressEvent(QMouseEvent* event) override { clicked = cursor_of(*event); }
        std::optional<rp::WindowPoint> clicked;
    };

    char name[] = "recipe";
    char* arguments[] = {name, nullptr};
    int count = 1;
    QApplication application(count, arguments);
    QWidget window;
    window.resize(500, 400);
    View view(&window);
    view.setGeometry(70, 30, 400, 300);
    window.show();
    REQUIRE(QTest::qWaitForWindowExposed(&window));
    QTest::mouseClick(window.windowHandle(), Qt::LeftButton, {}, {70 + 250, 30 + 75});

    // The test sets QT_SCALE_FACTOR to 1.25.
    CHECK(recipes::check_click(screen_of(view), view.clicked.value()) == rp::Pixel{312, 281});

    // These sizes leave every fraction of a pixel.
    for (const int extra : {0, 1, 2, 3}) {
        CAPTURE(extra);
        view.resize(400 + extra, 303 - extra);
        view.viewport = {};
        const QImage drawn = view.grabFramebuffer();
        CAPTURE(view.viewport, drawn.width(), drawn.height());
        const rp::Screen screen = screen_of(view);
        CHECK((screen.framebuffer.width == drawn.width() && screen.framebuffer.height == drawn.height()));
        CHECK((screen.viewport->width == view.viewport[2] && screen.viewport->height == view.viewport[3]));
    }
}
