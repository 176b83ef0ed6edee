// Writes a regular file whole or not at all, and devices and pipes directly.
#pragma once

#include <exception>
#include <span>
#include <string>
#include <string_view>

#include "offcenter/formats/input.h"
#include "offcenter/sampler/core/error.h"

namespace offcenter {

// The other end of the pipe was closed. It is not an error.
class ReaderLeft : public std::exception {};

// The file to be written holds a secret key, or what is left of one, and `overwrite` is not set.
class WouldReplaceKey : public InvalidArgument {
 public:
  using InvalidArgument::InvalidArgument;
};

// A regular file is written as a draft beside it. Failures throw SystemError, and leave an existing file as
// it was. A file that is replaced keeps its mode, and its owner and group as far as the system allows.
class OutputFile {
 public:
  struct Options {
    bool secret = false;  // readable by its owner alone
    // Letters and digits that name a run which can be repeated. The draft is then DraftPath(path, tag). If
    // this user has left one there, it is written over from the start. Anything else there is left alone.
    std::string tag = {};
    // Also replace a secret key. Otherwise one is refused on opening, and again by Commit.
    bool overwrite = false;
    std::string_view overwrite_name = "the option overwrite";  // what that refusal calls it
  };

  // "-" is standard output.
  OutputFile(const std::string& path, const Options& options);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  // Throws if `path` could not be written now. It changes no file, and opens no pipe.
  static void RequireWritable(const std::string& path);
  static void RequireWritable(const std::string& path, Options options);
  // The path with its symbolic links followed, also one that dangles.
  static std::string TargetOf(std::string path);
  // False for a device, a pipe or an open descriptor, which are written directly.
  static bool GetsDraft(const std::string& path);
  static std::string DraftPath(const std::string& path, const std::string& tag);

  // Throws ReaderLeft too.
  void Write(std::string_view bytes);
  // One after another, in few calls of the system.
  void WriteParts(std::span<const std::string_view> parts);
  // Ends the draft at the descriptor's position, and puts it on the disk. Commit starts with this.
  void Flush();
  // Puts the draft in the file's place, or copies it into a mount point. If that fails, the draft stays, and
  // the message names it.
  void Commit();
  // In order, but none before all are on the disk and none would replace a key.
  static void CommitTogether(std::span<OutputFile* const> files);
  // Whether a draft that was not committed outlives this object. At first, only one that was found does.
  void KeepDraft(bool keep) { keep_draft_ = keep; }

  // A draft's is open for reading too.
  int descriptor() const { return descriptor_; }
  const std::string& target() const { return target_; }
  // Empty for a device or a pipe, and after Commit.
  const std::string& draft() const { return draft_; }

 private:
  void OpenDirectly(const std::string& path);
  bool OpenTaggedDraft(const std::string& tag);
  void OpenRandomDraft(bool exists);
  void RequireNoKey(const std::string& path) const;
  void Place();
  void ReplaceHeldFile();
  void Adopt(int descriptor);
  void Discard();
  [[noreturn]] void Fail() const;

  std::string name_;  // for messages
  std::string target_;
  std::string draft_;
  int descriptor_ = -1;
  bool secret_;
  bool overwrite_;
  std::string overwrite_name_;
  bool keep_draft_ = false;
  bool draft_is_private_ = false;
};

// All of that in one call. Here "-" is a file's name, and a reader that leaves is a SystemError.
void WriteWholeFile(const std::string& path, std::string_view bytes, bool secret, bool overwrite = false);
// The same for the bytes that `produce` gives to its sink.
void WriteWholeFile(const std::string& path, const std::function<void(const ByteSink&)>& produce, bool secret,
                    bool overwrite = false);

}  // namespace offcenter
