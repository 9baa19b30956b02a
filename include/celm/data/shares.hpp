#pragma once

#include <celm/core/team.hpp>
#include <celm/data/dataset.hpp>

namespace celm {

/// Calls work(all) on every rank, as `Team::together` does. `all` is the ranks' shares one after another, so
/// `fit(all)` gives each rank the model of one fit on everything. It can be read only during the call.
///
/// Samples stay where they are: a rank fetches those of another only when it reads them. Shares may be of any sizes
/// and classes. Classes are matched by name, and no group spans two shares.
void with_all_shares(const Team& team, const Dataset& share, const std::function<void(const Dataset& all)>& work);

}  // namespace celm
