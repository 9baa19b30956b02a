#include <format>
#include <fstream>

#include <onnxruntime_cxx_api.h>
#include <zlib.h>

#include <celm/backend/network.hpp>
#include <celm/core/eigen.hpp>

#include "files/file_error.hpp"

namespace celm::backend {
namespace {

std::string checksum_of_network(const std::string& path) {
  uLong crc = 0;
  std::vector<char> block(1 << 20);
  for (const char* suffix : {"", ".data", "_data"}) {
    for (std::ifstream file{path + suffix, std::ios::binary};
         file.read(block.data(), std::ssize(block)).gcount() > 0;)
      crc = crc32_z(crc, reinterpret_cast<const Bytef*>(block.data()), file.gcount());
  }
  return std::format("{:08x}", crc);
}

/// It takes one image at a time on the calling thread, so that celm's threads share out the images, and an image's
/// features never depend on its batch.
class Session {
 public:
  explicit Session(const Network::Request& request) {
    environment_.DisableTelemetryEvents();
    Ort::SessionOptions options;
    options.SetIntraOpNumThreads(1);
    session_ = Ort::Session{environment_, request.file.c_str(), options};
    read_input(request.free_side);
    std::vector<std::string> names;
    for (std::size_t k = 0; k < session_.GetOutputCount(); ++k)
      names.emplace_back(session_.GetOutputNameAllocated(k, allocator_).get());
    output_ = request.output.empty() ? names.at(0) : request.output;
    if (!std::ranges::contains(names, output_))
      throw Error("it has no output '", output_, "'; it has ", join(names));
  }

  Shape input() const {
    return channels_last_ ? Shape{axes_[1], axes_[2], axes_[3]} : Shape{axes_[2], axes_[3], axes_[1]};
  }

  std::string metadata(const char* key) {
    const auto value = session_.GetModelMetadata().LookupCustomMetadataMapAllocated(key, allocator_);
    return value ? value.get() : "";
  }

  Tensor<float> run(const Tensor<float>& image) {
    Tensor<float> batch(axes_[0], image.size());  // a network with a fixed batch gets zeros for the rest
    const MatrixView<const float> pixels{image.data(), image.size() / input().channels(), input().channels()};
    if (channels_last_) {
      std::ranges::copy(image.values(), batch.data());
    } else {
      copy_transposed(pixels, MatrixView<float>{batch.data(), pixels.cols, pixels.rows});
    }
    const auto value =
        Ort::Value::CreateTensor<float>(memory_, batch.data(), batch.size(), axes_.data(), axes_.size());
    const std::array names{input_.c_str(), output_.c_str()};
    return features_of(session_.Run({}, names.data(), &value, 1, &names[1], 1).front());
  }

 private:
  void read_input(Index free_side) {
    if (session_.GetInputCount() != 1)
      throw Error("it has ", session_.GetInputCount(), " inputs, and a backbone takes one image");
    input_ = session_.GetInputNameAllocated(0, allocator_).get();
    const Ort::TypeInfo type = session_.GetInputTypeInfo(0);
    axes_ = type.GetTensorTypeAndShapeInfo().GetShape();
    if (axes_.size() != 4 ||
        type.GetTensorTypeAndShapeInfo().GetElementType() != ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT)
      throw Error("its input must be float32, of batch x channels x height x width or with the channels last");
    channels_last_ = axes_[3] > 0 && axes_[3] <= 4 && (axes_[1] <= 0 || axes_[1] > 4);
    const std::array<Index, 4> usual{1, channels_last_ ? free_side : 3, free_side, free_side};
    std::ranges::transform(axes_, usual, axes_.begin(),
                           [](Index own, Index other) { return own > 0 ? own : other; });
    if (input().times(axes_[0]).size() > Index{1} << 28)
      throw Error("its input of ", join(axes_, "x"), " is too large");
  }

  Tensor<float> features_of(const Ort::Value& value) const {
    const auto type = value.GetTensorTypeAndShapeInfo();
    const std::vector<std::int64_t> axes = type.GetShape();
    const auto size = static_cast<Index>(type.GetElementCount()) / axes_[0];
    if (type.GetElementType() != ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT || size == 0 || axes.empty())
      throw Error("its output '", output_, "' holds no float32 features");
    const bool is_planar = axes.size() == 4 && !channels_last_;
    const Index count = is_planar ? axes[1] : std::min<Index>(axes.back(), size);
    const auto* const values = value.GetTensorData<float>();
    Tensor<float> features(1, count);
    if (is_planar) {
      map(features.values()) =
          map(MatrixView<const float>{values, count, size / count}).rowwise().mean().transpose();
    } else {
      map(features.values()) = map(MatrixView<const float>{values, size / count, count}).colwise().mean();
    }
    return features;
  }

  Ort::Env environment_{ORT_LOGGING_LEVEL_FATAL, "celm"};
  Ort::AllocatorWithDefaultOptions allocator_;
  Ort::MemoryInfo memory_ = Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault);
  Ort::Session session_{nullptr};
  std::string input_;
  std::string output_;
  std::vector<std::int64_t> axes_;
  bool channels_last_ = false;
};

}  // namespace

Network Network::open(const Request& request) {
  return files::naming(request.file, [&] {
    if (!std::filesystem::is_regular_file(request.file))
      throw Error("there is no such backbone. If it has moved, put it beside the model or name it with --backbone");
    const auto session = std::make_shared<Session>(request);
    const auto features = [session, file = request.file](const Tensor<float>& image) {
      return files::naming(file, [&] { return session->run(image); });
    };
    return Network{request,
                   session->input(),
                   session->run(Tensor<float>{session->input()}).size(),
                   checksum_of_network(request.file),
                   session->metadata("mean"),
                   session->metadata("std"),
                   session->metadata("interpolation"),
                   features};
  });
}

}  // namespace celm::backend
