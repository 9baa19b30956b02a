#include <celm/solvers/hold_out.hpp>
#include <celm/solvers/online.hpp>

namespace celm {

void OnlineRidge::add(const Problem& batch, const Context& context) {
  const std::vector<Index> rows = rows_of(batch);
  if (weights_.size() == 0) return start(batch, rows, context);
  if (forgetting_ < 1) inverse_.scale(1 / forgetting_);
  apply(batch, rows, 1);
}

Affine OnlineRidge::head(const Context& context) const {
  require_started();
  auto weights = Tensor<double>::from_transposed(weights_.view().row_range(1, centre_.size()));
  if (!intercept_) return {context.keep(std::move(weights))};
  auto bias = Tensor<double>::from(weights_.view().row_range(0, 1));
  backend::multiply<double>(centre_, backend::transposed(weights), bias.view(), backend::Store::subtract);
  return {context.keep(std::move(weights)), context.keep(std::move(bias).reshaped({weights_.cols()}))};
}

std::vector<Index> OnlineRidge::rows_of(const Problem& batch) const {
  batch.validate();
  if (weights_.size() > 0 &&
      (batch.width() != centre_.size() || batch.outputs() != weights_.cols() || batch.intercept != intercept_))
    throw Error("each batch must have ", centre_.size(), " features, ", weights_.cols(),
                " outputs and the first one's intercept");
  return shuffled_rows(batch, 0);
}

void OnlineRidge::start(const Problem& batch, Indices rows, const Context& context) {
  const Index order = 1 + batch.width();
  context.spare_memory(backend::SymmetricMatrix<double>::bytes(order) + 32 * static_cast<double>(order * step_rows),
                       concat("os-elm with ", batch.width(), " features"));
  intercept_ = batch.intercept;
  centre_ = intercept_ ? batch.weighted_mean(batch.features, rows) : Tensor<double>(1, batch.width());
  inverse_ = backend::SymmetricMatrix<double>{order};
  inverse_.add_to_diagonal(1 / lambda_);
  inverse_(0, 0) = 0;
  weights_ = Tensor<double>(order, batch.outputs());
  if (intercept_) copy(batch.weighted_mean(batch.targets, rows).view(), weights_.view());
  apply(batch, rows, 1);
  inverse_(0, 0) = 1 / batch.total_weight(rows);
}

void OnlineRidge::apply(const Problem& batch, Indices rows, double sign) {
  using backend::Store, backend::transposed;
  const Index order = weights_.rows();
  for (Index first = 0; first < std::ssize(rows); first += step_rows) {
    const Index count = std::min(step_rows, std::ssize(rows) - first);
    auto columns = Tensor<double>::uninitialized({order + weights_.cols(), count});
    detail::fill_columns(batch, rows.subspan(first, count), centre_, columns.view());
    const MatrixView<double> features = columns.view().row_range(0, order);
    const MatrixView<double> residuals = columns.view().row_range(order, weights_.cols());
    backend::multiply<double>(transposed(weights_), features, residuals, Store::subtract);

    const Tensor<double> spread = backend::symmetric_product(inverse_, features);
    backend::SymmetricMatrix<double> surprise{count};
    surprise.add_to_diagonal(1);
    backend::update<double>(surprise, transposed(features), transposed(spread),
                            sign > 0 ? Store::add : Store::subtract);
    if (!backend::factorise(surprise))
      throw Error(sign > 0 ? "os-elm broke down: give a larger lambda, or forget less"
                           : "these rows are not in the fit");
    auto gain = Tensor<double>::from_transposed(spread.view());
    backend::solve_factorised(surprise, gain.view());
    map(gain) *= sign;
    backend::update<double>(inverse_, spread, transposed(gain), Store::subtract);
    backend::multiply<double>(transposed(gain), transposed(residuals), weights_.view(), Store::add);
  }
}

Solution solve_online(const Job& job) {
  job.require_positive_lambda(Solver::os_elm);
  std::vector<Index> rows{std::from_range, job.rows};
  std::ranges::sort(rows);
  OnlineRidge ridge{job.lambda, job.tuning.forgetting};
  for (Index first = 0; first < job.count(); first += job.tuning.batch) {
    job.context.report("solving", first, job.count());
    ridge.add(job.problem.subset(Indices{rows}.subspan(first, std::min(job.tuning.batch, job.count() - first))),
              job.context);
  }
  return {.head = ridge.head(job.context), .iterations = divide_up(job.count(), job.tuning.batch)};
}

}  // namespace celm
