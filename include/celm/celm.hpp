#pragma once

// All of celm. Link celm::celm, or celm::io to read data sets and pictures as well.

#include <celm/data/dataset.hpp>
#include <celm/data/pictures.hpp>
#include <celm/data/readers.hpp>
#include <celm/data/sampling.hpp>
#include <celm/eval/calibration.hpp>
#include <celm/eval/metrics.hpp>
#include <celm/filters/autoencoder.hpp>
#include <celm/filters/bank.hpp>
#include <celm/filters/gabor.hpp>
#include <celm/filters/given.hpp>
#include <celm/filters/patch.hpp>
#include <celm/filters/pca.hpp>
#include <celm/filters/random.hpp>
#include <celm/layers/activate.hpp>
#include <celm/layers/autoencoder.hpp>
#include <celm/layers/convolution.hpp>
#include <celm/layers/layer.hpp>
#include <celm/layers/parallel.hpp>
#include <celm/layers/pooling.hpp>
#include <celm/layers/random_dense.hpp>
#include <celm/layers/resize.hpp>
#include <celm/layers/sequential.hpp>
#include <celm/layers/standardize.hpp>
#include <celm/models/architecture.hpp>
#include <celm/models/architecture_file.hpp>
#include <celm/models/automatic.hpp>
#include <celm/models/classifier.hpp>
#include <celm/models/elm.hpp>
#include <celm/models/elm_lrf.hpp>
#include <celm/models/fit.hpp>
#include <celm/models/ml_elm.hpp>
#include <celm/models/trained_model.hpp>
#include <celm/solvers/ridge.hpp>
