// Compiles the metrics.

#include <celm/eval/impl/boxes.ipp>
#include <celm/eval/impl/metrics.ipp>
#include <celm/eval/impl/target_metrics.ipp>
