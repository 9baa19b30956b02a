// The solvers' names and settings, and the interface that each of them has: Solution solve(const Job&).

#pragma once

#include <celm/core/context.hpp>
#include <celm/solvers/affine.hpp>
#include <celm/solvers/problem.hpp>

namespace celm {

/// Those up to `os_elm` give the ridge solution, and those from `i_elm` on may leave nodes out. docs/choosing.md
/// says which to pick when.
enum class Solver { automatic, cholesky, svd, qr, eigen, cg, block, os_elm, b_elm, i_elm, convex_i_elm, op_elm };

constexpr auto names_of(Solver) {
  return std::to_array<std::string_view>({"auto", "cholesky", "svd", "qr", "eigen", "cg", "block", "os-elm",
                                          "b-elm", "i-elm", "convex-i-elm", "op-elm"});
}

/// Whether it may leave nodes without a weight.
constexpr bool selects_nodes(Solver solver) {
  return solver == Solver::i_elm || solver == Solver::convex_i_elm || solver == Solver::op_elm;
}

/// Whether it aims at the ridge solution.
constexpr bool solves_ridge(Solver solver) { return solver != Solver::b_elm && !selects_nodes(solver); }

/// Whether it is for problems whose Gram matrix may be too large.
constexpr bool avoids_matrix(Solver solver) {
  return solver == Solver::cg || solver == Solver::block || !solves_ridge(solver);
}

/// Each solver reads those settings that name it.
struct Tuning {
  static constexpr std::string_view name = "solver";

  double tolerance = 0;
  Index iterations = 1000;
  Index batch = 4096;
  double forgetting = 1;
  double inheritance = 10;
  double target = 0;
  double prune = 0;
  double manifold = 0;
  Index neighbours = 7;

  void fields(Fields& list) {
    list.option(
        "tolerance", tolerance, {0, 1},
        "cg and block stop when three steps lower the loss by this share; 0 is 3e-3 for classes, else 1e-12");
    list.option("iterations", iterations, {1, 1e9}, "most steps of cg and block");
    list.option("batch", batch, {1, 1e9}, "rows in a batch of os-elm and b-elm");
    list.option("forgetting", forgetting, {1e-3, 1},
                "os-elm multiplies all that it knows by this before each batch");
    list.option("inheritance", inheritance, {0, 1e9}, "b-elm's pull towards the last batch's weights, in lambdas");
    list.option("target", target, {0, 1}, "the i-elms stop when this share of the first loss is left");
    list.option("prune", prune, {0, 0.999},
                "share of the nodes or filters that op-elm drops; 0 goes by leave-one-out");
    list.option("manifold", manifold, {0, 1e9},
                "weight of the differences between neighbours' outputs, for any solver");
    list.option("neighbours", neighbours, {1, 1000}, "of each sample, for `manifold`");
  }
};

/// A problem, and all that has been settled about how to solve it.
struct Job {
  const Problem& problem;
  Indices rows;  ///< of positive weight, in random order
  double lambda;
  const Tuning& tuning;
  const Context& context;
  bool searches = false;  ///< for cg: lambda is only where to start

  Index count() const { return std::ssize(rows); }

  void require_positive_lambda(Solver solver) const {
    if (lambda == 0) throw UsageError(name_of(solver), " needs a positive lambda; svd, qr and eigen take 0");
  }
};

/// How one lambda did on rows that its fit had not seen.
struct Validation {
  double lambda = 0;
  Index samples = 0;
  double loss = 0;                   ///< `squared_hinge` for classes, otherwise `unexplained_share`
  double log_loss = 0;               ///< for classes, once calibrated
  double accuracy = 0;               ///< for classes
  double sharpness = 0;              ///< for classes: what calibrates their softmax
  std::vector<double> top_scores{};  ///< for classes: see `sorted_top_scores`
  std::vector<Index> rows{};         ///< that were held out
  Weights outputs{};                 ///< for those rows
};

struct Solution {
  Affine head{};
  Precision precision = Precision::float64;
  bool is_dual = false;
  Index iterations = 0;  ///< steps, sweeps, batches or nodes; 0 for a direct solver
  bool has_converged = true;
  std::optional<Validation> validation{};  ///< if lambda was chosen
};

template <Scalar T>
constexpr Precision precision_of = std::same_as<T, float> ? Precision::float32 : Precision::float64;

}  // namespace celm
