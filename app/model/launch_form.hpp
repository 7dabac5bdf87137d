#pragma once

#include <optional>
#include <string>

#include "app/images/image.hpp"
#include "app/model/model.hpp"

// What the launch panel shows and changes. All of it needs an open lesson.
namespace wg::app {

struct LaunchForm {
  Shape shape;
  std::optional<Dim3> cover;   ///< The n of ceil(n / block), while the grid follows the block.
  bool lesson_covers = false;  ///< That n is the lesson's own.
  const ptx::Kernel* kernel =
      nullptr;  ///< Null until the code has compiled. It lives as long as the launcher's program.
  std::string kernel_name;
  std::string problem;  ///< The limit that the shape breaks, if any.
};

/// What the next launch runs on. A lesson may name the profile to simulate, unless the user has picked one.
const Device& next_device(const Model& model);

LaunchForm read_form(const Model& model);

/// Freezes the grid as it is, or makes it follow the block from now on.
void set_grid_follows(Model& model, bool follows);
/// After a change to the shape or the arguments: launches if the user wants that, unless it is illegal or takes long.
void form_edited(Model& model);

/// The value that a parameter had in the shown capture: "1000", or "1,024 × float" for a pointer. Empty if unknown.
std::string current_argument(const Model& model, const ptx::Parameter& parameter);

/// Fills a pointer parameter with a photo of 1, 3 or 4 channels, as bytes or as floats from 0 to 1. The kernel's width,
/// height and outputs are set to match, and so is the grid. Throws Error for any other element type.
void pass_photo(Model& model, const std::string& parameter, const Image& photo, PhotoArgument origin);
/// The photo as that argument holds it.
std::shared_ptr<const Bytes> photo_bytes(const Image& photo, const PhotoArgument& form);

}  // namespace wg::app
