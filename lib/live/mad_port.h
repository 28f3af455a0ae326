// The local port for management datagrams, and the retries that libibmad lacks.
#pragma once

#include <infiniband/mad.h>

#include <functional>
#include <memory>

#include "live/snapshot.h"

namespace ibweave {

enum class MadService { SubnetManagement, Counters };

// Throws Error.
std::shared_ptr<ibmad_port> open_mad_port(const SnapshotOptions& options, MadService service);

// The options that name the local port with that GUID. Throws Error if there is none.
SnapshotOptions local_port_with(Guid guid);

enum class Answer { Given, Refused, None };

// Asks again after a timeout or BUSY. `ask` returns whether it was answered, and else sets the status that
// came.
Answer ask_patiently(const std::function<bool(int& status)>& ask);

}  // namespace ibweave
