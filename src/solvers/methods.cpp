#include <celm/solvers/block_descent.hpp>
#include <celm/solvers/conjugate_gradients.hpp>
#include <celm/solvers/impl/online.ipp>
#include <celm/solvers/incremental.hpp>
#include <celm/solvers/inherited.hpp>
#include <celm/solvers/methods.hpp>
#include <celm/solvers/pseudo_inverse.hpp>

namespace celm::detail {
namespace {

template <Scalar T>
Solution solve_in(Solver solver, const Job& job) {
  switch (solver) {
    case Solver::svd:
      return solve_by_svd(job);
    case Solver::qr:
      return solve_by_qr(job);
    case Solver::cg:
      return ConjugateGradients<T>{job}.solve();
    case Solver::block:
      return BlockDescent<T>{job}.solve();
    case Solver::os_elm:
      return solve_online(job);
    case Solver::b_elm:
      return solve_inherited(job);
    case Solver::i_elm:
    case Solver::convex_i_elm:
      return Incremental<T>{job, solver}.solve();
    default:
      throw std::logic_error(concat(name_of(solver), " has a plan of its own"));
  }
}

}  // namespace

Solution solve_with(Solver solver, const Job& job, Precision precision) {
  return precision == Precision::float64 ? solve_in<double>(solver, job) : solve_in<float>(solver, job);
}

}  // namespace celm::detail
