#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/model/scene.hpp"

namespace wg::app {

/// A list of scenes, and where the lecturer is in it.
struct Talk {
  std::vector<Scene> scenes;
  std::filesystem::path file;
  bool unsaved = false;

  bool presenting = false;
  std::optional<std::size_t> current;
  bool covered = false;   ///< The current scene's result is hidden.
  bool controls = false;  ///< The launch panel is shown while presenting.
  std::optional<std::uint32_t> waiting_step;

  /// Opens its first scene. Throws Error for a bad file, and rather than drop unsaved scenes.
  void open(Model& model, const std::filesystem::path& path);
  void save(const std::filesystem::path& path);
  /// Makes a scene of what is shown, after the current one. Throws Error.
  void add(const Model& model);
  void remove(std::size_t index);
  /// Trades a scene's place with the next.
  void swap_with_next(std::size_t index);

  /// These throw Error if the scene cannot be opened, and are at that scene even so.
  void go_to(Model& model, std::size_t index);
  /// Reveals the result if it is hidden, and otherwise goes on.
  void forward(Model& model);
  void back(Model& model);
  /// Goes to the scene's step once its trace is there. Returns whether it did.
  bool update(Model& model);

  /// The lecturer's own choice of device, while a scene's stands in for it.
  std::optional<run::Target> own_target;
};

/// Ten minutes on launching, indexing, divergence and grayscale.
std::filesystem::path shipped_talk();

}  // namespace wg::app
