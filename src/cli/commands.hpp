#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <celm/core/types.hpp>

namespace celm::cli {

struct TrainArguments {
  std::string data;
  std::string output;
  std::string model = "auto";
  std::vector<std::string> settings;
  std::string lambda = "auto";
  std::string solver = "auto";
  std::string precision = "auto";
  std::optional<std::string> test;
  std::optional<Index> limit;
  std::uint64_t seed = 0;
  Index memory = 0;
};

// The subcommands. Results go to standard output, and failures are thrown.
void train(const TrainArguments& arguments, bool json);
void eval(const std::string& model_path, const std::string& data_path, bool json);
void predict(const std::string& model_path, const std::vector<std::string>& inputs, bool json);
void info(const std::string& model_path, bool json);
void models(const std::string& name);

}  // namespace celm::cli
