#include <celm/solvers/cholesky.hpp>

namespace celm {

CELM_CHOLESKY_SOLVERS(template, DualForm);

}  // namespace celm
