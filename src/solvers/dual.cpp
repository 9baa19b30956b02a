#include <celm/solvers/cholesky.hpp>

namespace celm {

CELM_CHOLESKY_SOLVERS(template, DualForm);
CELM_CHOLESKY_SOLVER(template, KernelForm<float>);
CELM_CHOLESKY_SOLVER(template, KernelForm<double>);

}  // namespace celm
