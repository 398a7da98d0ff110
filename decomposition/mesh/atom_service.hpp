#pragma once

#include "core/force_buffers.hpp"
#include "decomposition/route.hpp"
#include "physics/mesh.hpp"

namespace tessera {

// The particle ranks send a PME rank their home slots, and get forces back.
template <class B>
class AtomService {
 public:
  using P = typename B::Precision;
  using Stream = typename B::Stream;
  using Force = Vec3<typename P::Real>;

  AtomService(const World& world, Transport& transport) : world_(world), particles_(transport), forces_(transport) {}

  // After each search.
  void plan(Stream& stream, int home_slots) {
    const int server = world_.size() - 1;
    const std::vector<std::size_t> counts = world_.from_each<std::size_t>(home_slots);
    std::vector<Parcel> asked;
    std::vector<Parcel> served;
    if (world_.rank() != server) asked.push_back({server, counts[world_.rank()]});
    for (int client = 0; world_.rank() == server && client < server; ++client)
      served.push_back({client, counts[client]});
    particles_.plan(stream, asked, served);
    forces_.plan(stream, served, asked);
    served_forces_.resize(particles_.incoming_size());
  }

  // All ranks call these four, in this order.

  void send_atoms(Stream& stream, const Particle<P>* particles) {
    const Outbox<Particle<P>> outgoing = particles_.outgoing();
    particles_.send(stream, particles_.outgoing_size(),
                    [=] HOST_DEVICE(int slot) { outgoing[slot] = particles[slot]; });
  }

  void receive_atoms(Stream& stream) { particles_.await(stream); }

  void send_forces(Stream& stream, const WideScale& wide_scale) {
    const ForceSums<P> served = served_forces(wide_scale);
    const Outbox<Force> outgoing = forces_.outgoing();
    forces_.send(stream, forces_.outgoing_size(), [=] HOST_DEVICE(int i) { outgoing[i] = served.take(i); });
  }

  void receive_forces(Stream& stream, const ForceSums<P> forces) {
    const Force* incoming = forces_.incoming();
    forces_.receive(stream, forces_.incoming_size(), [=] HOST_DEVICE(int slot) { forces.add(slot, incoming[slot]); });
  }

  // On the PME rank.
  [[nodiscard]] MeshAtoms<P> served_atoms(const MeshSetup& mesh) const {
    return {particles_.incoming(), particles_.incoming_size(), mesh.whole()};
  }
  [[nodiscard]] ForceSums<P> served_forces(const WideScale& wide_scale) { return served_forces_.sums(wide_scale); }

 private:
  const World& world_;
  Route<B, Particle<P>> particles_;
  Route<B, Force> forces_;
  ForceBuffers<B> served_forces_;
};

}  // namespace tessera
