#pragma once

#include <bit>
#include <span>
#include <vector>

#include "decomposition/chosen_atoms.hpp"
#include "decomposition/halo_parcels.hpp"
#include "decomposition/route.hpp"
#include "model/atom_sets.hpp"

namespace tessera {

// One of a rank's atoms that are in a set.
struct SetMember {
  int slot;  // SlotIndex::kAbsent in a spare place
  int place;
};

struct SetHosts {
  const int* ranks;  // by set. Null if the first rank has all atoms
  int own_rank;

  [[nodiscard]] HOST_DEVICE bool is_here(int set) const { return (ranks != nullptr ? ranks[set] : 0) == own_rank; }
};

// Sets of atoms that must be worked on together, however many domains they span. A set's host is the rank that owns its
// middle atom. Each owner writes a question for each of its members, the host answers for the whole set, and the owners
// read the answers. Both lie at the atoms' places, so the result does not depend on the layout.
template <class B, class Question, class Answer>
class HostedSets {
 public:
  using Stream = typename B::Stream;

  HostedSets(const World& world, Transport& transport, bool is_divided, const AtomSets& sets)
      : world_(world),
        transport_(transport),
        is_divided_(is_divided),
        atoms_(sets.numbers),
        set_of_place_(sets.set_of_place),
        middles_(sets.middles),
        hosts_(sets.middles.size()),
        questions_(sets.numbers.size()),
        answers_(sets.numbers.size()),
        asking_(transport),
        answering_(transport) {}

  // All ranks call this and the next two. After each search.
  void locate(Stream& stream, LocalAtoms<B>& atoms) {
    atoms_.locate(stream, atoms);
    if (!is_divided_) return list_members(stream, nullptr, atoms_.size(), atoms_.size());
    choose_hosts(stream);
    const std::vector<int> starts = sort_by_host(stream);
    plan_routes(stream, starts);
    list_members(stream, order_.data(), starts.back(), room_.hold(starts.back()));
  }

  // Brings the questions to the hosts.
  void ask(Stream& stream) {
    if (!is_divided_) return;
    const SetMember* members = members_.data();
    const PaddedList sent = sent_.list();
    const PaddedList received = received_.list();
    const Outbox<Letter> outgoing = asking_.outgoing();
    const Letter* incoming = asking_.incoming();
    Question* questions = questions_.data();
    int* guests = guests_.data();
    asking_.send(stream, asking_.outgoing_size(), [=] HOST_DEVICE(int i) {
      if (const int member = sent.atom_at(i); member != PaddedList::kSpare)
        outgoing[i] = {questions[members[member].place], members[member].place};
    });
    asking_.receive(stream, asking_.incoming_size(), [=] HOST_DEVICE(int i) {
      guests[i] = received.atom_at(i) == PaddedList::kSpare ? PaddedList::kSpare : incoming[i].place;
      if (guests[i] != PaddedList::kSpare) questions[guests[i]] = incoming[i].question;
    });
  }

  // Brings the answers back. It must follow each `ask`.
  void answer(Stream& stream) {
    if (!is_divided_) return;
    const SetMember* members = members_.data();
    const PaddedList sent = sent_.list();
    const Outbox<Answer> outgoing = answering_.outgoing();
    const Answer* incoming = answering_.incoming();
    Answer* answers = answers_.data();
    const int* guests = guests_.data();
    answering_.send(stream, answering_.outgoing_size(), [=] HOST_DEVICE(int i) {
      if (guests[i] != PaddedList::kSpare) outgoing[i] = answers[guests[i]];
    });
    answering_.receive(stream, answering_.incoming_size(), [=] HOST_DEVICE(int i) {
      if (const int member = sent.atom_at(i); member != PaddedList::kSpare)
        answers[members[member].place] = incoming[i];
    });
  }

  // Calls body(member, work item) for this rank's members.
  template <class Body>
  void for_each_member(Stream& stream, Body body) const {
    stream.for_each(static_cast<int>(members_.size()), MemberLoop<Body>{members_.data(), body});
  }

  [[nodiscard]] Question* questions() { return questions_.data(); }
  [[nodiscard]] Answer* answers() { return answers_.data(); }
  [[nodiscard]] SetHosts hosts() const { return {is_divided_ ? hosts_.data() : nullptr, world_.rank()}; }
  [[nodiscard]] const int* set_of_place() const { return set_of_place_.data(); }
  [[nodiscard]] int places() const { return atoms_.size(); }

  // The rest is public because nvcc allows a kernel's lambda only in a public function, and only with public types.

  struct Letter {
    Question question;
    int place;
  };

  template <class Body>
  struct MemberLoop {
    const SetMember* members;
    Body body;

    HOST_DEVICE void operator()(int i) const {
      if (const SetMember member = members[i]; member.slot != SlotIndex::kAbsent) body(member, i);
    }
  };

  void choose_hosts(Stream& stream) {
    const int* slots = atoms_.slots();
    const int* middles = middles_.data();
    int* hosts = hosts_.data();
    const int rank = world_.rank();
    stream.for_each(static_cast<int>(hosts_.size()),
                    [=] HOST_DEVICE(int set) { hosts[set] = slots[middles[set]] == SlotIndex::kAbsent ? 0 : rank; });
    transport_.sum(std::span(hosts, hosts_.size()), stream.handle());
  }

  // Returns where the members for each other rank start, then those that stay, and where those end.
  std::vector<int> sort_by_host(Stream& stream) {
    const int count = atoms_.size();
    const int ranks = world_.size();
    keys_.resize(count);
    sorted_keys_.resize(count);
    order_.resize(count);
    starts_.resize(ranks + 2);
    const int* slots = atoms_.slots();
    const int* sets = set_of_place_.data();
    const SetHosts all = hosts();
    std::uint64_t* keys = keys_.data();
    stream.for_each(count, [=] HOST_DEVICE(int place) {
      const int set = sets[place];
      keys[place] = slots[place] == SlotIndex::kAbsent ? ranks + 1 : all.is_here(set) ? ranks : all.ranks[set];
    });
    const auto bits = static_cast<int>(std::bit_width(static_cast<unsigned>(ranks + 1)));
    stream.sort(keys, count, bits, sorted_keys_.data(), order_.data());

    const std::uint64_t* sorted = sorted_keys_.data();
    int* starts = starts_.data();
    stream.for_each(ranks + 2,
                    [=] HOST_DEVICE(int key) { starts[key] = lower_bound_index<std::uint64_t>(sorted, count, key); });
    return stream.download(starts, ranks + 2);
  }

  // Without an order, the places are taken as they come.
  void list_members(Stream& stream, const int* order, int count, int room) {
    members_.resize(room);
    const int* slots = atoms_.slots();
    SetMember* members = members_.data();
    stream.for_each(room, [=] HOST_DEVICE(int i) {
      const int place = order != nullptr && i < count ? order[i] : i;
      members[i] = {i < count ? slots[place] : SlotIndex::kAbsent, place};
    });
  }

 private:
  template <class T>
  using Buffer = typename B::template Buffer<T>;

  void plan_routes(Stream& stream, const std::vector<int>& starts) {
    const std::vector<std::vector<int>> all = world_.all_gather_alike(starts);
    const auto count = [&](int owner, int host) {
      return static_cast<std::size_t>(all[owner][host + 1] - all[owner][host]);
    };
    std::vector<Parcel> sends;
    std::vector<Parcel> receives;
    for (int peer = 0; peer < world_.size(); ++peer) {
      sends.push_back({peer, count(world_.rank(), peer)});
      receives.push_back({peer, count(peer, world_.rank())});
    }
    sent_.hold(stream, sends);
    received_.hold(stream, receives);
    asking_.plan(stream, sent_.room(), received_.room());
    answering_.plan(stream, received_.room(), sent_.room());
    guests_.resize(asking_.incoming_size());
  }

  const World& world_;
  Transport& transport_;
  bool is_divided_;
  ChosenAtoms<B> atoms_;
  Buffer<int> set_of_place_, middles_, hosts_;
  Buffer<Question> questions_;
  Buffer<Answer> answers_;

  Capacity room_;
  Buffer<SetMember> members_;  // those for other hosts first
  Buffer<std::uint64_t> keys_, sorted_keys_;
  Buffer<int> order_, starts_;
  HaloParcels<B> sent_, received_;
  Buffer<int> guests_;  // the places of the questions received
  Route<B, Letter> asking_;
  Route<B, Answer> answering_;
};

}  // namespace tessera
