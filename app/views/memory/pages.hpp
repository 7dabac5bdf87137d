#pragma once

#include <memory>

#include "app/views/view.hpp"

// The pages of the Memory view. Each fills the rest of the window, and is offered only while it is `available`.
namespace wg::app {

std::unique_ptr<CaptureView> make_arrays_page();
std::unique_ptr<CaptureView> make_access_page();
std::unique_ptr<CaptureView> make_block_page();
std::unique_ptr<CaptureView> make_hierarchy_page();
std::unique_ptr<CaptureView> make_caches_page();
std::unique_ptr<CaptureView> make_fragments_page();
std::unique_ptr<CaptureView> make_swizzle_page();
std::unique_ptr<CaptureView> make_pipeline_page();
std::unique_ptr<CaptureView> make_owners_page();

}  // namespace wg::app
