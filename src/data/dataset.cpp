// Compiles the making and checking of data sets.

#include <celm/data/impl/dataset.ipp>
