#include <celm/data/writers.hpp>

#include "files/file_error.hpp"
#include "files/whole_file.hpp"

namespace celm {

template <Scalar T>
void write_npy(const std::filesystem::path& path, const Source& rows) {
  using namespace std::string_literals;
  constexpr std::size_t header_size = 128;
  std::string header =
      concat("\x93NUMPY\1\0"s, char{header_size - 10}, '\0', "{'descr': '<f", sizeof(T),
             "', 'fortran_order': False, 'shape': (", rows.size(), ", ", rows.shape().size(), "), }");
  header.resize(header_size, ' ');
  header.back() = '\n';
  const std::vector<Index> all = first_indices(rows.size());
  const Index step = divide_up(Index{1} << 24, rows.shape().size());
  files::naming(path, [&] {
    files::write_atomically(path, [&](const files::Append& append) {
      append(header);
      for (Index first = 0; first < rows.size(); first += step) {
        const Tensor<T> block = rows.gather<T>(Indices{all}.subspan(first, std::min(step, rows.size() - first)));
        append({reinterpret_cast<const char*>(block.data()), block.values().size_bytes()});
      }
    });
  });
}

template void write_npy<float>(const std::filesystem::path&, const Source&);
template void write_npy<double>(const std::filesystem::path&, const Source&);

}  // namespace celm
