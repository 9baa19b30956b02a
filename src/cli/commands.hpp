#pragma once

#include "cli/arguments.hpp"

namespace celm::cli {

// The subcommands. Results go to standard output, and failures are thrown.
void train(const Arguments& arguments);
void update(const Arguments& arguments);
void eval(const Arguments& arguments);
void predict(const Arguments& arguments);
void transform(const Arguments& arguments);
void info(const Arguments& arguments);
void models(const Arguments& arguments);

}  // namespace celm::cli
