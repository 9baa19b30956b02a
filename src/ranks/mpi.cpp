#include <mutex>

#include <mpi.h>

#include <celm/core/error.hpp>

#include "ranks/link.hpp"

namespace celm::detail {
namespace {

/// MPI's own errors end the job, as they do by default.
class MpiLink final : public Link {
 public:
  MpiLink() {
    int is_started = 0;
    int threading = 0;
    MPI_Initialized(&is_started);
    owns_mpi_ = is_started == 0;
    owns_mpi_ ? MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &threading) : MPI_Query_thread(&threading);
    if (threading < MPI_THREAD_MULTIPLE) throw Error("MPI must be started with MPI_THREAD_MULTIPLE");
    MPI_Comm_dup(MPI_COMM_WORLD, &ranks_);  // so that no message of the program's can be taken for one of these
    MPI_Comm_rank(ranks_, &rank);
    MPI_Comm_size(ranks_, &size);
  }

  MpiLink(const MpiLink&) = delete;
  MpiLink& operator=(const MpiLink&) = delete;

  ~MpiLink() override {
    if (owns_mpi_) MPI_Finalize();
  }

  std::vector<std::string> gather(const std::string& own) override {
    std::vector<std::uint64_t> lengths(size);
    const std::uint64_t length = own.size();
    MPI_Allgather(&length, 1, MPI_UINT64_T, lengths.data(), 1, MPI_UINT64_T, ranks_);
    std::vector<std::string> all(size);
    all[rank] = own;
    for (int other = 0; other < size; ++other) {
      all[other].resize(lengths[other]);
      in_pieces(std::span{all[other]},
                [&](char* piece, int count) { MPI_Bcast(piece, count, MPI_CHAR, other, ranks_); });
    }
    return all;
  }

  void sum(std::span<float> values) override { sum_as(MPI_FLOAT, values); }
  void sum(std::span<double> values) override { sum_as(MPI_DOUBLE, values); }

  std::string ask(int other, const std::string& request) override {
    const std::scoped_lock lock{asking_};
    send(request, other, request_tag);
    MPI_Status status;
    MPI_Probe(other, answer_tag, ranks_, &status);
    return receive(status);
  }

  bool answer_one(const std::function<std::string(const std::string&)>& answer) override {
    int is_waiting = 0;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, request_tag, ranks_, &is_waiting, &status);
    if (is_waiting != 0) send(answer(receive(status)), status.MPI_SOURCE, answer_tag);
    return is_waiting != 0;
  }

 private:
  static constexpr int request_tag = 1;
  static constexpr int answer_tag = 2;

  /// MPI counts in `int`, and a reduction takes a buffer of the piece's size.
  template <class T, class Task>
  static void in_pieces(std::span<T> values, const Task& task) {
    constexpr std::size_t piece = 1 << 22;
    for (std::size_t first = 0; first < values.size(); first += piece)
      task(&values[first], static_cast<int>(std::min(piece, values.size() - first)));
  }

  /// MPI_Allreduce need not give every rank the same last bits.
  template <class T>
  void sum_as(MPI_Datatype type, std::span<T> values) {
    in_pieces(values, [&](T* piece, int count) {
      MPI_Reduce(rank == 0 ? MPI_IN_PLACE : piece, piece, count, type, MPI_SUM, 0, ranks_);
      MPI_Bcast(piece, count, type, 0, ranks_);
    });
  }

  void send(const std::string& bytes, int other, int tag) {
    MPI_Send(bytes.data(), static_cast<int>(bytes.size()), MPI_CHAR, other, tag, ranks_);
  }

  std::string receive(const MPI_Status& status) {
    int count = 0;
    MPI_Get_count(&status, MPI_CHAR, &count);
    std::string bytes(count, '\0');
    MPI_Recv(bytes.data(), count, MPI_CHAR, status.MPI_SOURCE, status.MPI_TAG, ranks_, MPI_STATUS_IGNORE);
    return bytes;
  }

  bool owns_mpi_ = false;
  MPI_Comm ranks_ = MPI_COMM_NULL;
  std::mutex asking_;
};

}  // namespace

std::shared_ptr<Link> Link::open() { return std::make_shared<MpiLink>(); }

}  // namespace celm::detail
