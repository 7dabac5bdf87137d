#include "app/model/talk.hpp"
#include "app/model/pins.hpp"

#include "app/model/format.hpp"
#include "app/model/history.hpp"
#include "app/model/settings.hpp"
#include "app/model/thread_facts.hpp"
#include "engine/base/files.hpp"
#include "tests/ui/harness.hpp"

namespace wg::app {
namespace {

using test::contains;

class Lecture : public UiTest {
 protected:
  explicit Lecture(int width = 1280, int height = 720) : UiTest(width, height) { model().course = load_course(); }
  Talk& talk() { return *model().talk; }
};

struct Screen {
  int width = 0;
  int height = 0;
};

class Projector : public Lecture, public testing::WithParamInterface<Screen> {
 protected:
  Projector() : Lecture(GetParam().width, GetParam().height) {}

  /// The words, the stage and the code lie above or beside each other, whole and on the screen.
  void expect_laid_out(const std::string& name) {
    screenshot(fmt::format("talk-{}-{}", GetParam().height, name));
    const Rect words = rect(talk().covered ? "question" : "caption");
    const bool own_code = !talk().covered && model().view == "warps";
    const Rect code = own_code ? Rect{{0, rect("warps").max.y}, rect("warps").max} : rect("code");
    EXPECT_LE(words.max.y, code.min.y) << name;
    EXPECT_LT(code.max.y, GetParam().height) << name;
    EXPECT_EQ(shows(model().view), !talk().covered) << name;
    if (talk().covered) return;
    const Rect stage = rect(model().view);
    EXPECT_LE(words.max.y, stage.min.y) << name;
    EXPECT_TRUE(stage.max.x <= code.min.x || stage.max.y <= code.min.y) << name;
    EXPECT_GT(stage.width() * stage.height(), 0.4 * GetParam().width * GetParam().height) << name;
  }
};

TEST_P(Projector, PlaysTheShippedTalkByKeyboard) {
  talk().presenting = true;  // As `warpglass --present` starts.
  open_file(shipped_talk());
  EXPECT_EQ(theme().name, "projector");
  EXPECT_GE(window.gui().ui.em, GetParam().height / 40);
  for (std::size_t index = 0; index < talk().scenes.size(); ++index) {
    const Scene& scene = talk().scenes[index];
    ASSERT_EQ(talk().current, index);
    ASSERT_EQ(talk().covered, !scene.question.empty());
    if (talk().covered) {
      expect_laid_out(fmt::format("{:02}-ask", index + 1));
      press(ImGuiKey_PageDown);
    }
    ASSERT_TRUE(model().notices.all().empty()) << model().notices.all().front().text;
    ASSERT_NE(model().capture(), nullptr) << index << model().launcher.error();
    EXPECT_TRUE(model().capture()->findings.empty());
    EXPECT_EQ(model().view, scene.view);
    expect_laid_out(fmt::format("{:02}-show", index + 1));
    press(ImGuiKey_PageDown);
  }
  EXPECT_EQ(talk().current, talk().scenes.size() - 1);

  press(ImGuiKey_Home);
  press(ImGuiKey_B);
  type("33");
  screenshot(fmt::format("talk-{}-what-if", GetParam().height));
  press(ImGuiKey_Enter);
  EXPECT_EQ(model().capture()->shape.idle_lanes(), 31U);
  press(ImGuiKey_Escape);
  EXPECT_FALSE(talk().presenting);
}

INSTANTIATE_TEST_SUITE_P(Screens, Projector, testing::Values(Screen{1024, 768}, Screen{3840, 2160}),
                         [](const auto& screen) {
                           return fmt::format("{}x{}", screen.param.width, screen.param.height);
                         });

TEST_F(Lecture, ShowsWhatWasPrintedAndWhatWentWrong) {
  open_source("__global__ void k(int* out) {\n  printf(\"%d\\n\", out[threadIdx.x % 300]);\n}\n");
  model().document.edits().arguments = {{"out", "zeros:64"}};
  model().launch();
  press(ImGuiKey_F11);
  EXPECT_GT(count_pixels(rect("printed"), theme().text, 60), 20);
  EXPECT_FALSE(shows("trouble"));
  press(ImGuiKey_B);
  type("65");
  press(ImGuiKey_Enter);
  screenshot("talk-trouble");
  EXPECT_GT(count_pixels(rect("trouble"), theme().error, 40), 100);
  EXPECT_LE(rect("threads").max.y, rect("printed").min.y);
}

TEST_F(Lecture, MakesScenesAndSavesThem) {
  open_source("__global__ void k(int* out) {\n  out[threadIdx.x] = 1;\n}\n");
  enter("block.x", "33");
  enter("grid.x", "1");
  click("Launch");
  press(ImGuiKey_RightArrow);
  const Selection selection = model().selection;
  press(ImGuiKey_F2);
  enter("scene 1/caption", "100% \"quoted\" ## é");
  enter("scene 1/question", "How many?");
  screenshot("scenes");
  open_file(shipped_talk());
  EXPECT_TRUE(contains(model().notices.all().back().text, "not saved"));
  talk().save(scratch / "my talk.toml");
  EXPECT_TRUE(contains(read_file(scratch / "my talk.toml"), "file = \"kernel.cu\"")) << "a talk moves with its files";

  open_lesson("divergence");
  press(ImGuiKey_F11);
  open_file(scratch / "my talk.toml");
  EXPECT_TRUE(talk().covered);
  EXPECT_EQ(talk().scenes.at(0).caption, "100% \"quoted\" ## é");
  EXPECT_EQ(model().capture()->shape.threads(), 33U);
  EXPECT_EQ(model().selection, selection);
}

TEST_F(Lecture, OpensTheSampleOfVersion1) {
  open_file(test::test_data("captures/v1-talk.toml"));
  EXPECT_EQ(model().capture()->shape.threads(), 66U);
  EXPECT_EQ(model().capture()->seed, 3U);
  EXPECT_EQ(model().selection.step, 2U);
  talk().forward(model());
  window.settle();
  EXPECT_EQ(model().capture()->kernel.name, "fill");
  EXPECT_EQ(model().capture()->arguments.at(1).at(0), std::byte{7});
  talk().forward(model());
  window.settle();
  EXPECT_EQ(model().selection.element, (Element{1, 5}));
  talk().forward(model());
  window.settle();
  ASSERT_NE(model().pins->a(), nullptr);
  EXPECT_EQ(model().pins->a()->shape.block, (Dim3{16, 8}));
}

TEST_F(Lecture, ASceneKeepsItsPhotoDeviceZoomAndPage) {
  write_image(scratch / "photo.png", Image{64, 48, Bytes(64 * 48 * 4, std::byte{200})});
  scratch.write("kernel.cu", "");
  scratch.write("talk.toml", read_file(test::test_data("ui/photo-talk.toml")));
  for (int day = 0; day < 2; ++day) {  // The second plays scenes that the first made of what it showed.
    open_file(scratch / "talk.toml");
    EXPECT_EQ(model().capture()->device.id, "toy");
    EXPECT_EQ(model().capture()->buffers.at(0).elements(), 64U * 48);
    EXPECT_EQ(rect("image/picture").width(), rect("image/canvas").width());
    EXPECT_NEAR(model().zooms.at("image/canvas").x, 0.25, 0.01);
    Talk remade;
    remade.add(model());

    talk().forward(model());
    window.settle();
    EXPECT_EQ(model().capture()->device.id, "t4") << "a scene's device ends with it";
    EXPECT_EQ(assignment_text(*model().capture(), {1, 0}), "out[0] = 305");
    EXPECT_TRUE(shows("occupancy"));
    EXPECT_TRUE(model().zooms.empty());
    remade.add(model());
    remade.save(scratch / "talk.toml");
    EXPECT_FALSE(contains(read_file(scratch / "talk.toml"), scratch.path().string()));
    model().close();
    model().document.setup.picture.reset();
  }

  open_lesson("index-2d");
  const ImVec2 corner = rect("thread map").min + ImVec2(100, 150);
  wheel(corner, 3);
  click(corner);
  const Selection selection = model().selection;
  press(ImGuiKey_F2);
  click("fold/bottom");
  click("fit");
  talk().go_to(model(), *talk().current);
  window.settle();
  EXPECT_TRUE(shows("fit"));
  EXPECT_EQ(model().selection, selection);
  click("fit");
  EXPECT_FALSE(shows("fit"));
}

TEST_F(Lecture, RefusesABadTalkWithItsLine) {
  open_file(scratch.write("bad.toml", "version = 1\n[[scene]]\nlesson = \"threads\"\nedit = { block = 0 }\n"));
  EXPECT_TRUE(contains(model().notices.all().back().text, "bad.toml:4"));
  open_file(scratch.write("windows.TOML", "\xEF\xBB\xBFversion = 1\r\n[[scene]]\r\nlesson = \"threads\"\r\n"));
  EXPECT_EQ(model().document.lesson->id, "threads");
}

TEST_F(Lecture, ReopensWhereItWasLeft) {
  scratch.write("settings.toml", read_file(test::test_data("captures/v1-settings.toml")));
  scratch.write("session.toml", read_file(test::test_data("captures/v1-session.toml")));
  for (int day = 0; day < 2; ++day) {  // The second reads what the first wrote.
    Settings settings(scratch.path(), scratch.path());
    settings.load(model());
    ASSERT_TRUE(settings.reopen(model()));
    window.settle();
    EXPECT_EQ(theme().name, "light");
    EXPECT_FALSE(model().preferences.left.open);
    EXPECT_EQ(model().view, "warps");
    EXPECT_EQ(launch_text(model().capture()->kernel.name, model().capture()->shape), "by_warp<<<4, 64>>>");
    EXPECT_EQ(model().selection.warp, 1U);
    EXPECT_EQ(model().history->recent.size(), 1U);
    EXPECT_FALSE(shows("tour/next"));
    settings.save(model());
    model().close();
    model().preferences = {};
    *model().history = {};
  }
}

TEST_F(Lecture, LeavesNewerSettingsAloneAndGivesATourAtFirst) {
  scratch.write("settings.toml", "version = 2\n");
  Settings settings(scratch.path(), scratch / "state");
  settings.load(model());
  EXPECT_EQ(model().notices.all().size(), 1U);
  open_lesson("threads");
  for (int step = 0; step < History::kTourSteps; ++step) {
    screenshot(fmt::format("tour-{}", step));
    click("tour/next");
  }
  EXPECT_FALSE(shows("tour/next"));
  settings.save(model());
  EXPECT_EQ(read_file(scratch / "settings.toml"), "version = 2\n");

  open_source("__global__ void k() {}\n");
  open_lesson("threads");
  click("Menu");
  screenshot("menu");
  click("menu/kernel.cu");
  EXPECT_TRUE(model().document.own_file);
}

}  // namespace
}  // namespace wg::app
