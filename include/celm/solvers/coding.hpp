#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <celm/backend/products.hpp>
#include <celm/core/eigen.hpp>
#include <celm/core/names.hpp>
#include <celm/core/weights.hpp>

namespace celm {

/// How a descriptor x is written as weights u on the atoms B that are nearest to it.
enum class Coding {
  words,   ///< 1 for the nearest
  llc,     ///< the least |x - uB| with weights that sum to 1 (Wang et al. 2010)
  sparse,  ///< the least |x - uB|^2 + penalty |u|_1 (Yang et al. 2009)
};

constexpr auto names_of(Coding) { return std::to_array<std::string_view>({"words", "llc", "sparse"}); }

/// Codes one descriptor after another. The atoms have length 1, so the nearest have the largest products with it.
template <Scalar T>
class Coder {
 public:
  struct Term {
    Index atom;
    T weight;
  };

  Coder(const Weights& atoms, Coding coding, Index neighbours, double penalty)
      : atoms_(atoms.as<T>()),
        coding_(coding),
        threshold_(static_cast<T>(penalty / 2)),
        count_(coding == Coding::words ? 1 : std::min(neighbours, atoms_.rows)),
        maxima_(std::min(round_up(2 * count_, 16), atoms_.rows)),
        candidates_(atoms_.rows),
        system_(count_, count_),
        sides_(count_) {
    if (coding != Coding::words) gram_ = atoms.layout<Gram>().values;
  }

  /// `products` are those of x with all atoms, and may be rough. A descriptor of zeros gets no terms.
  std::span<const Term> operator()(std::span<const T> x, std::span<const T> products) {
    const T square = map(x).square().sum();
    if (!(square > 0) || std::isinf(square)) return {};
    find_nearest(products);
    if (coding_ == Coding::words) return terms_;
    for (Index i = 0; i < count_; ++i) {
      sides_[i] = (map(x) * map(atoms_.row(terms_[i].atom))).sum();
      for (Index j = 0; j < count_; ++j) system_[i * count_ + j] = gram_(terms_[i].atom, terms_[j].atom);
    }
    coding_ == Coding::llc ? solve_affine(square) : solve_sparse();
    return terms_;
  }

 private:
  struct Gram {
    Tensor<T> values;
    explicit Gram(const Weights& atoms)
        : values(backend::product<T>(atoms.as<T>(), backend::transposed(atoms.as<T>()))) {}
  };

  /// The products are dealt into a few groups. At least k of them reach the k-th highest of the groups' maxima, and
  /// hardly more, so little is left to sort.
  void find_nearest(std::span<const T> products) {
    const Index groups = std::ssize(maxima_);
    std::copy_n(products.begin(), groups, maxima_.begin());
    for (Index first = groups; first + groups <= std::ssize(products); first += groups)
      map(std::span{maxima_}) = map(std::span{maxima_}).max(map(products.subspan(first, groups)));
    std::nth_element(maxima_.begin(), maxima_.end() - count_, maxima_.end());
    const T least = *(maxima_.end() - count_);
    Index* end = candidates_.data();
    for (Index atom = 0; atom < std::ssize(products); ++atom) {
      *end = atom;
      end += static_cast<Index>(!(products[atom] < least));
    }
    std::nth_element(candidates_.data(), candidates_.data() + count_ - 1, end,
                     [&](Index a, Index b) { return products[a] > products[b]; });
    terms_.resize(count_);
    for (Index i = 0; i < count_; ++i) terms_[i] = {candidates_[i], 1};
  }

  /// (G + 1e-4 trace(G) I) u = 1, where G is the Gram matrix of the atoms less x; then u is divided by its sum.
  void solve_affine(T square) {
    const MatrixView<T> g = system_.view();
    T trace = 0;
    for (Index i = 0; i < count_; ++i) {
      for (Index j = 0; j < count_; ++j) g(i, j) += square - sides_[i] - sides_[j];
      trace += g(i, i);
    }
    for (Index i = 0; i < count_; ++i) g(i, i) += T(1e-4) * trace + T(1e-5);
    for (Index p = 0; p < count_; ++p) {  // Gauss-Jordan, which needs no pivots on a definite matrix
      for (Index i = 0; i < count_; ++i) {
        const T share = i == p ? 0 : g(i, p) / g(p, p);
        for (Index j = p + 1; j < count_; ++j) g(i, j) -= share * g(p, j);
        terms_[i].weight -= share * terms_[p].weight;
      }
    }
    T total = 0;
    for (Index i = 0; i < count_; ++i) total += terms_[i].weight /= g(i, i);
    for (Term& term : terms_) term.weight /= total;
  }

  /// Coordinate descent. `sides_` holds the atoms' products with the residual.
  void solve_sparse() {
    constexpr int max_sweeps = 200;
    for (Term& term : terms_) term.weight = 0;
    T largest = 1;
    for (int sweep = 0; sweep < max_sweeps && largest > T(0.01); ++sweep) {
      largest = 0;
      for (Index i = 0; i < count_; ++i) {
        const T free = terms_[i].weight + sides_[i];
        const T change = free - std::clamp(free, -threshold_, threshold_) - terms_[i].weight;
        if (change == 0) continue;
        terms_[i].weight += change;
        map(std::span{sides_}) -= change * map(std::span{&system_[i * count_], sides_.size()});
        largest = std::max(largest, std::abs(change));
      }
    }
    std::erase_if(terms_, [](const Term& term) { return term.weight == 0; });
  }

  MatrixView<const T> atoms_;
  MatrixView<const T> gram_;
  Coding coding_;
  T threshold_;
  Index count_;
  std::vector<T> maxima_;
  std::vector<Index> candidates_;
  std::vector<Term> terms_;
  Tensor<T> system_;
  std::vector<T> sides_;
};

}  // namespace celm
