#if __has_include(<catch2/catch_session.hpp>)
#include <catch2/catch_session.hpp>
#include <catch2/reporters/catch_reporter_event_listener.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>
using Listener = Catch::EventListenerBase;
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
using Listener = Catch::TestEventListenerBase;
#endif

#include "support/traps.hpp"

namespace {

/// With RAYPICK_TRAPS in the environment, each test case starts with floating-point traps unmasked.
struct TrapListener : Listener {
    using Listener::Listener;

    void testCaseStarting(const Catch::TestCaseInfo& info) override {
        Listener::testCaseStarting(info);
        if (std::getenv("RAYPICK_TRAPS") != nullptr) {
            test::unmask_traps();
        }
    }
    void testCaseEnded(const Catch::TestCaseStats& stats) override {
        test::mask_traps();
        Listener::testCaseEnded(stats);
    }
};

}  // namespace

CATCH_REGISTER_LISTENER(TrapListener)

int main(int argc, char** argv) {
    return Catch::Session().run(argc, argv);
}
