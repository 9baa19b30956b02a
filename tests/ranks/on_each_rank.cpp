// Every rank of an MPI job runs all of these tests.

#include <atomic>

#include <celm/celm.hpp>

#include "support/checks.hpp"
#include "support/images.hpp"

namespace celm::test {
namespace {

Team team;

/// Stripes sorted by class, so that the first rank never sees the last one.
Dataset sorted_stripes(Index count) {
  const Dataset data = stripes(count);
  std::vector<Index> order = first_indices(count);
  std::ranges::stable_sort(order, {}, [&](Index i) { return data.labels[i]; });
  return data.subset(order);
}

/// Later ranks get far more. A share knows only its own classes, and counts how often it is read.
Dataset share_of(const Dataset& data, std::atomic<Index>& reads) {
  const auto border = [&](Index rank) { return data.size() * rank * rank / team.size() / team.size(); };
  std::vector<Index> own = first_indices(border(team.rank() + 1));
  own.erase(own.begin(), own.begin() + border(team.rank()));
  Dataset share = data.subset(own);
  if (!share.has_targets()) share = with_classes_after({}, share);
  share.samples = share.samples.derive(share.size(), share.shape(),
                                       [&reads, samples = share.samples](Indices indices, auto out) {
                                         reads += out.size;
                                         samples.read(indices, out);
                                       });
  return share;
}

const Sequential learned{Augment{.copies = 2, .shift = 1}, Convolution{PcaFilters{3, 3, 500} + RandomFilters{2, 3}},
                         SqrtPool{1, 3}};

TEST(Ranks, GiveTheModelOfOneProcess) {
  Dataset data = sorted_stripes(900);
  data.weights.edit().assign(900, 1);
  std::fill_n(data.weights.edit().begin(), 50, 3);
  for (const std::optional<double> lambda : {std::optional{0.5}, std::optional<double>{}}) {
    const FitOptions options{.lambda = lambda, .precision = Precision::float64, .folds = 2};
    Classifier alone{learned};
    Classifier shared{learned};
    const FitReport expected = alone.fit(data, options);
    std::atomic<Index> reads = 0;
    with_all_shares(team, share_of(data, reads),
                    [&](const Dataset& all) { EXPECT_EQ(shared.fit(all, options).lambda, expected.lambda); });
    EXPECT_EQ(shared.classes(), alone.classes());
    EXPECT_LT(error(shared.model().head.weights.as<double>(), alone.model().head.weights.as<double>()), 1e-8);
    EXPECT_EQ(error(shared.transform(data.samples), alone.transform(data.samples)), 0);
  }
}

TEST(Ranks, EachSumsOnlyItsOwnRowsInAnyPrecision) {
  const Dataset data = sorted_stripes(40'000);
  for (const Precision precision : {Precision::int8, Precision::float32}) {
    std::atomic<Index> reads = 0;
    const Dataset share = share_of(data, reads);
    Classifier model{ElmLrf{2, 3, 1, 3}};
    with_all_shares(team, share, [&](const Dataset& all) {
      EXPECT_EQ(model.fit(all, {.lambda = 1, .precision = precision}).samples, 40'000);
    });
    EXPECT_LT(reads, 3 * share.size() / 2);  // the rest are those of the first look
    Classifier alone{ElmLrf{2, 3, 1, 3}};
    alone.fit(data, {.lambda = 1, .precision = Precision::float64});
    EXPECT_LT(error(model.scores(stripes(90).samples), alone.scores(stripes(90).samples)), 0.02);
  }
}

TEST(Ranks, RegressWithAnEmptyShare) {
  Random random{1};
  const Dataset data = Dataset::with_targets(normal({1500, 6}, random), normal({1500, 2}, random));
  Regressor alone{Elm{.hidden = 30}};
  Regressor shared = alone;
  alone.fit(data);
  with_all_shares(team, team.rank() == 1 ? data : Dataset{}, [&](const Dataset& all) { shared.fit(all); });
  EXPECT_LT(error(shared.predict(data.samples), alone.predict(data.samples)), 1e-8);
}

TEST(Ranks, OneThatFailsStopsAllWithItsMessage) {
  const Dataset data = sorted_stripes(9000);
  for (const Index sound_reads : {0, 6000}) {
    std::atomic<Index> reads = 0;
    Dataset share = share_of(data, reads);
    share.samples =
        share.samples.derive(share.size(), share.shape(), [&, samples = share.samples](Indices indices, auto out) {
          if (team.rank() == team.size() - 1 && reads >= sound_reads) throw Error("the disk is gone");
          samples.read(indices, out);
        });
    const auto fit = [](const Dataset& all) { Classifier{ElmLrf{2, 3, 1, 3}}.fit(all, {.lambda = 1}); };
    EXPECT_THAT(failure([&] { with_all_shares(team, share, fit); }), says("the disk is gone"));
  }
}

TEST(Ranks, DifferentOptionsAreRefused) {
  std::atomic<Index> reads = 0;
  const auto fit = [](const Dataset& all) {
    Classifier{ElmLrf{2, 3, 1, 3}}.fit(all, {.lambda = 1, .seed = static_cast<std::uint64_t>(team.rank())});
  };
  EXPECT_THAT(failure([&] { with_all_shares(team, share_of(sorted_stripes(300), reads), fit); }),
              says("same options"));
}

}  // namespace
}  // namespace celm::test

int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  celm::test::team = celm::Team::world();
  const int status = RUN_ALL_TESTS();
  celm::test::team = {};
  return status;
}
