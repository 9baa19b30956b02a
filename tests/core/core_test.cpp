#include <atomic>
#include <numeric>

#include <celm/core/context.hpp>
#include <celm/core/eigen.hpp>
#include <celm/core/fields.hpp>
#include <celm/core/parallel.hpp>

#include "support/checks.hpp"

namespace celm::test {
namespace {

TEST(Shape, RefusesSizesThatWouldOverflow) {
  EXPECT_EQ((Shape{2, 3, 4}.times(5).size()), 120);
  EXPECT_THAT(failure([] { return Shape{1 << 30, 1 << 30, 1 << 30}; }), says("out of range"));
  EXPECT_THAT(failure([] { return Shape{0, 1 << 30, 1 << 30}; }), says("out of range"));
  EXPECT_THAT(failure([] { return Shape{3, -1}; }), says("3x-1"));
}

TEST(Tensor, StartsAsZerosAndCopiesDeeply) {
  for (const Index size : {5, 5'000'000}) {
    Tensor<float> first{Shape{size}};
    const Tensor<float> second = first;
    first[size - 1] = 1;
    EXPECT_EQ(map(first.values()).sum(), 1);
    EXPECT_EQ(map(second.values()).sum(), 0);
  }
}

TEST(Random, IsSplitMix64WithStandardNormals) {
  EXPECT_EQ(Random{0}.bits(), 0xe220a8397b1dcdaf);
  Random random{5};
  const Tensor<double> values = normal({100'000}, random);
  EXPECT_NEAR(map(values).mean(), 0, 0.01);
  EXPECT_NEAR(map(values).square().mean(), 1, 0.02);
  EXPECT_NEAR(map(values).square().square().mean(), 3, 0.1);
}

TEST(Threads, RunEachTaskOnceAndPassErrorsOn) {
  std::vector<std::atomic<int>> visits(1000);
  parallel_ranges(1000, 7,
                  [&](Index first, Index count) { parallel_for(count, [&](Index i) { ++visits[first + i]; }); });
  EXPECT_EQ(std::count(visits.begin(), visits.end(), 1), 1000);
  const auto task = [](Index i) {
    if (i == 77) throw Error("task ", i);
  };
  EXPECT_EQ(failure([&] { parallel_for(100, task); }), "task 77");
}

TEST(Threads, ALimitEndsWithItsScope) {
  const int before = thread_count();
  {
    const ThreadLimit limit{before + 3};
    EXPECT_EQ(thread_count(), before + 3);
  }
  EXPECT_EQ(thread_count(), before);
}

TEST(Context, RefusesAJobThatDoesNotFitAndSaysWhatItNeeds) {
  const Context context{.memory = 1'000'000};
  EXPECT_EQ(context.spare_memory(400'000, "a job"), 600'000);
  EXPECT_THAT(failure([&] { context.spare_memory(2.5e9, "a job"); }), says("a job needs 2.5 GB", "1.0 MB"));
}

struct Knobs {
  static constexpr std::string_view name = "knobs";
  Index count = 3;
  double gain = 0.5;
  bool is_on = false;
  Precision precision = Precision::automatic;

  void fields(Fields& list) {
    list.option("count", count, {1, 10}, "");
    list.option("gain", gain, {0, 1}, "");
    list.option("on", is_on, "");
    list.option("precision", precision, "");
  }
};

Knobs knobs_with(std::vector<Setting> settings) { return from_record<Knobs>({"knobs", std::move(settings)}, {}); }

TEST(Fields, AreSetFromTextAndSurviveARecord) {
  const Knobs set =
      knobs_with({{"count", "2"}, {"count", "7"}, {"gain", "1e-3"}, {"on", "true"}, {"precision", "int8"}});
  const auto knobs = from_record<Knobs>(to_record(set), {});
  EXPECT_EQ(knobs.count, 7);
  EXPECT_EQ(knobs.gain, 1e-3);
  EXPECT_TRUE(knobs.is_on);
  EXPECT_EQ(knobs.precision, Precision::int8);
}

TEST(Fields, ErrorsNameTheOptionItsValueAndTheRule) {
  const auto refusal = [](const char* name, Setting::Value value) {
    return failure<UsageError>([&] { knobs_with({{name, value}}); });
  };
  EXPECT_THAT(refusal("count", "11"), says("knobs: count is 11", "1 to 10"));
  EXPECT_THAT(refusal("count", 2.5), says("not a whole number"));
  EXPECT_THAT(refusal("count", "3x"), says("'3x'"));
  EXPECT_THAT(refusal("gain", "nan"), says("gain is nan"));
  EXPECT_THAT(refusal("on", "yes"), says("true or false"));
  EXPECT_THAT(refusal("precision", "half"), says("'half'", "float32"));
  EXPECT_THAT(refusal("cuont", "3"), says("no option 'cuont'", "count, gain"));
}

TEST(Spelling, SuggestsOnlyWhatIsNear) {
  const std::vector<std::string> names{"radius", "stride"};
  EXPECT_EQ(edit_distance("kitten", "sitting"), 3);
  EXPECT_THAT(suggestion("raduis", names), says("'radius'"));
  EXPECT_EQ(suggestion("xyz", names), "");
}

}  // namespace
}  // namespace celm::test
