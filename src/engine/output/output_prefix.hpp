#pragma once

#include "engine/jobs/request.hpp"
#include "engine/output/output_names.hpp"
#include "formats/files/file_lock.hpp"

namespace tessera {

// One job's hold on the files of a run, and what an earlier job has left there. Only the root has it. All refusals are
// InputErrors, and change no file.
class OutputPrefix {
 public:
  // It adds to the inputs' warnings, and gives them the trajectory format of a run that goes on.
  OutputPrefix(const RunRequest& request, Inputs& inputs);

  [[nodiscard]] const OutputNames& names() const { return names_; }
  [[nodiscard]] CheckpointStore& checkpoints() { return checkpoints_; }
  // Empty if the run starts afresh.
  [[nodiscard]] std::optional<Checkpoint>& earlier() { return earlier_; }
  // Whether that was made up from a .cpt.
  [[nodiscard]] bool takes_over() const { return takes_over_; }

  // Whether the earlier job has done all that is asked. Refuses one of other inputs, one that is past the end, and one
  // that has lost rows or frames.
  [[nodiscard]] bool is_complete(const NamedTexts& fingerprint, const RunParameters& parameters) const;

  // The job's first change to the files: it removes what must not pass for its results, and moves others' files aside.
  void make_room();
  // Adds what a later job must know of this one's files. Returns the marks at which to open the series.
  FileMarks take_over(Checkpoint& start) const;
  // Whether the user has given up whatever lies at the outputs' names.
  [[nodiscard]] bool overwrites() const {
    return request_.existing == ExistingOutputs::kOverwrite || request_.existing == ExistingOutputs::kAppend;
  }
  [[nodiscard]] const OutputAdvice& advice() const { return request_.advice; }
  [[nodiscard]] const std::string& label() const { return request_.label; }
  // Throws if another job could be writing here.
  void check_lock() const { lock_.check(); }

 private:
  void plan_resuming(Inputs& inputs);
  void plan_fresh_start(Inputs& inputs);
  void plan_appending(const Inputs& inputs);
  void refuse_existing() const;
  void back_up_others(const Checkpoint* checkpoint, const std::vector<std::string>& replaced, Inputs& inputs);
  void back_up_all(const std::vector<std::string>& replaced, Inputs& inputs);
  void back_up(const std::string& suffix, std::string_view reason, Inputs& inputs);
  [[nodiscard]] std::int64_t part() const { return earlier_ ? earlier_->part + 1 : 1; }

  OutputRequest request_;
  OutputNames names_;
  FileLock lock_;
  CheckpointStore checkpoints_;
  std::optional<Checkpoint> earlier_;
  bool takes_over_ = false;
  FileMarks beginnings_;
  std::vector<std::string> removed_;
  std::map<std::filesystem::path, std::filesystem::path> backups_;  // by the present name
};

}  // namespace tessera
