#pragma once

#include <memory>

#include <celm/backend/decompositions.hpp>
#include <celm/backend/plain_block.hpp>
#include <celm/solvers/dual.hpp>
#include <celm/solvers/kernel_form.hpp>
#include <celm/solvers/ridge.hpp>

namespace celm {

/// The eigendecomposition V^T D V of the smaller Gram matrix, in double. It solves for any lambda at little cost.
class Spectrum {
 public:
  Spectrum(const Problem& problem, Indices rows, const Context& context) : problem_(problem), rows_(rows) {
    const Index order = is_dual() ? std::ssize(rows) : problem.width();
    context.spare_memory(32 * std::pow(order, 2), concat("the eigendecomposition of order ", order));
    if (problem.is_kernel) {
      decompose_dual<KernelForm<double>>(context);
    } else if (is_dual()) {
      decompose_dual<DualForm<backend::PlainBlock<double>>>(context);
    } else {
      decompose_primal(context);
    }
  }

  bool is_dual() const { return problem_.is_kernel || std::ssize(rows_) <= problem_.width(); }
  Index order() const { return eigen_.values.size(); }

  /// As in `DualEquations`.
  double scale() const { return scale_; }

  /// Eigenvalues and lambdas below this are lost in rounding.
  double noise() const {
    return std::numeric_limits<double>::epsilon() * static_cast<double>(order()) * eigen_.values[0];
  }

  /// 1 / (D + lambda), with a column for each lambda. At 0 it is the pseudo-inverse.
  Tensor<double> inverses(std::span<const double> lambdas) const {
    Tensor<double> result(order(), std::ssize(lambdas));
    for (Index e = 0; e < order(); ++e) {
      for (Index k = 0; k < result.cols(); ++k) {
        if (lambdas[k] > 0 || eigen_.values[e] > noise())
          result(e, k) = 1 / (std::max(eigen_.values[e], 0.0) + lambdas[k]);
      }
    }
    return result;
  }

  /// The solutions for those inverses side by side, in the eigenvectors' basis.
  Tensor<double> rotated_solutions(const Tensor<double>& inverses) const {
    const Index outputs = sides_.cols();
    Tensor<double> result(order(), outputs * inverses.cols());
    for (Index k = 0; k < inverses.cols(); ++k)
      map(result).middleCols(k * outputs, outputs) = map(sides_).colwise() * map(inverses).col(k);
    return result;
  }

  /// Some rows in that basis: of V^T in the dual form, and of Z V^T, for the centred features Z, in the primal.
  Tensor<double> rotated_rows(Index first, Index count) const {
    if (is_dual()) return Tensor<double>::from_transposed(eigen_.vectors.view().col_range(first, count));
    return backend::product<double>(problem_.gather_centred(rows_.subspan(first, count), means_),
                                    backend::transposed(eigen_.vectors));
  }

  Solution solve(double lambda) const {
    const Tensor<double> rotated = rotated_solutions(inverses(std::array{lambda}));
    return {.head = head_(backend::product<double>(backend::transposed(eigen_.vectors), rotated)),
            .is_dual = is_dual()};
  }

 private:
  void decompose(const RidgeSystem<double>& system, const Context& context) {
    context.report("eigenvectors", 0, 1);
    eigen_ = backend::eigensystem(system.matrix.dense());
    sides_ = backend::product<double>(eigen_.vectors, system.sides);
  }

  template <class Form>
  void decompose_dual(const Context& context) {
    const auto form = std::make_shared<Form>(problem_, rows_, context, true);
    decompose(form->final_system(), context);
    scale_ = form->scale();
    head_ = [form](const Tensor<double>& solution) { return form->head(solution); };
  }

  void decompose_primal(const Context& context) {
    NormalEquations equations = sum_equations(problem_.subset(rows_), Precision::float64, context);
    decompose(equations.system(context), context);
    equations.scatter = {};
    means_ = equations.means.as<double>();
    scale_ = map(eigen_.values).sum() / static_cast<double>(rows_.size());
    head_ = [equations, &context, intercept = problem_.intercept](const Tensor<double>& solution) {
      const Affine head = equations.head(solution, context);
      return intercept ? head : Affine{head.weights};
    };
  }

  const Problem& problem_;
  Indices rows_;
  backend::Eigensystem eigen_;
  Tensor<double> sides_;  // in the eigenvectors' basis
  Tensor<double> means_;
  double scale_ = 0;
  std::function<Affine(const Tensor<double>&)> head_;
};

}  // namespace celm
