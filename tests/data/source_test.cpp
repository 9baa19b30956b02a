#include <atomic>
#include <numeric>

#include <celm/data/cache.hpp>
#include <celm/data/sampling.hpp>

#include "support/checks.hpp"

namespace celm::test {
namespace {

using testing::ElementsAre;

/// Sample i is the number i.
Source counting(Index count, std::atomic<Index>& reads) {
  return {count, {1}, [&reads](Indices indices, auto out) {
            reads += out.size;
            std::ranges::copy(indices, out.data);
          }};
}

TEST(Source, ScalesBytesAndNamesASampleThatIsNotFinite) {
  EXPECT_EQ(error(Source{tensor<std::uint8_t>({2, 1}, {0, 255})}.gather(), tensor<float>({2}, {0, 1})), 0);
  const Source bad{tensor<double>({3, 1}, {0, 1, std::numeric_limits<double>::infinity()})};
  EXPECT_THAT(failure([&] { bad.gather(); }), says("sample 2", "infinite"));
  EXPECT_THAT(failure([&] { bad.gather(std::vector<Index>{3}); }), says("no sample 3"));
}

TEST(Source, ACacheGivesTheSameSamplesAndReadsOnlyTheOthers) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Random random{seed};
    std::atomic<Index> reads = 0;
    const Source source = counting(200, reads);
    const Source quick = cached(source, random_indices(200, random.below(201), random), {});
    const std::vector<Index> order = random_indices(200, 200, Random{seed + 100});
    const Tensor<double> found = quick.gather<double>(order);
    EXPECT_EQ(reads, 200);
    EXPECT_EQ(error(found, source.subset(order).gather()), 0);
  }
}

TEST(Source, CachesStayWithinTheMemoryAllowance) {
  std::atomic<Index> reads = 0;
  const Context context{.memory = 3300};
  const auto cache = [&] { return cached(counting(200, reads), first_indices(200), context); };
  {
    const Source first = cache();
    const Source no_room = cache();
    EXPECT_EQ(reads, 200);
  }
  cache();
  EXPECT_EQ(reads, 400);
}

TEST(Dataset, HasOneClassForEachNumberPresent) {
  const Dataset data = Dataset::labelled(Tensor<float>(4, 2), std::vector{1000000, -1, 7, -1});
  EXPECT_THAT(data.classes, ElementsAre("-1", "7", "1000000"));
  EXPECT_THAT(data.labels, ElementsAre(2, 0, 1, 0));
}

TEST(Dataset, ListsThatDisagreeAreRefused) {
  EXPECT_THAT(failure([] { Dataset::labelled(Tensor<float>(4, 2), std::vector{0, 1}); }),
              says("4 samples", "2 labels"));
  Dataset data = Dataset::labelled(Tensor<float>(2, 2), std::vector{0, 1});
  data.weights = {1, -2};
  EXPECT_THAT(failure([&] { data.validate(); }), says("sample 1 has weight -2"));
  data.labels.edit()[0] = 2;
  EXPECT_THAT(failure([&] { data.validate(); }), says("sample 0 has label 2"));
}

TEST(Sampling, KeepsProportionsAndRareClasses) {
  std::vector<int> numbers(1000, 0);
  std::fill_n(numbers.begin(), 300, 1);
  numbers.back() = 2;
  const Dataset sample = stratified_sample(Dataset::labelled(Tensor<float>(1000, 1), numbers), 101);
  EXPECT_EQ(std::ranges::count(sample.labels, 0), 70);
  EXPECT_EQ(std::ranges::count(sample.labels, 1), 30);
  EXPECT_EQ(std::ranges::count(sample.labels, 2), 1);
}

TEST(PerSample, CopiesShareTheirValuesUntilOneIsChanged) {
  const PerSample<Index> labels{4, 5};
  PerSample<Index> more = labels.repeated(2);
  EXPECT_EQ(&more[3], &labels[1]);
  more.edit()[0] = 9;
  more.push_back(6);
  EXPECT_THAT(more, testing::ElementsAre(9, 5, 4, 5, 6));
  EXPECT_THAT(labels, testing::ElementsAre(4, 5));
}

TEST(Dataset, RepeatingItStoresNothingForTheCopiesAndGroupsThem) {
  const Dataset pair = Dataset::named(tensor<float>({2, 1}, {7, 8}), {"a", "b"});
  const Dataset many = pair.repeated(1'000'000'000);
  const Index last = many.size() - 1;
  EXPECT_EQ(last, 1'999'999'999);
  EXPECT_EQ(many.samples.gather(std::array{last})[0], 8);
  EXPECT_EQ(many.labels[last], 1);
  EXPECT_EQ(many.group(last), many.group(1));
  EXPECT_NE(many.group(last), many.group(0));
  EXPECT_EQ(many.name_of(last), "sample 1");
}

}  // namespace
}  // namespace celm::test
