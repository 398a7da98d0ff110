#include "comm/transport_check.hpp"
#include "core/device_backend.cuh"

namespace tessera {

void check_gpu_transport(const World& world, Transport& transport) { check_transport<DeviceBackend>(world, transport); }

}  // namespace tessera
