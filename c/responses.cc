// The C interface to uniform draws and the rejection step.
#include "offcenter/c/responses.h"

#include <set>
#include <string>

#include "offcenter/c/boundary.h"
#include "offcenter/sampler/rejection/rejection_step.h"
#include "offcenter/sampler/uniform/uniform.h"

using namespace offcenter;
using namespace offcenter::internal::c;

struct offcenter_rejection {
  RejectionStep value;
};

namespace {

RejectionOptions ReadRejectionOptions(const offcenter_setting* settings) {
  RejectionOptions options;
  std::set<std::string> seen;
  for (; settings != nullptr && settings->name != nullptr; ++settings) {
    const std::string name = settings->name;
    if (!seen.insert(name).second) throw InvalidArgument(name + " is set more than once");
    if (name == "repetitions") {
      options.repetitions = ReadNumber(settings->value);
    } else if (name == "security") {
      const Integer bits = ReadInteger(settings->value);
      if (!bits.fits_sint_p()) throw OutOfRange("security must be from 40 to 256 bits");
      options.security = static_cast<int>(bits.get_si());
    } else if (name == "bimodal") {
      const Integer value = ReadInteger(settings->value);
      if (value != 0 && value != 1) throw InvalidArgument("bimodal must be 0 or 1");
      options.bimodal = value == 1;
    } else {
      throw InvalidArgument("a rejection step takes the settings security, repetitions and bimodal, got " +
                            internal::Quoted(name));
    }
  }
  return options;
}

// `accepted` is written last, since its place may be that of an input.
template <typename Decide>
offcenter_status WriteAcceptance(int* accepted, Decide decide) {
  bool answer = false;
  const offcenter_status status = Guard([&] {
    Need(accepted, "accepted");
    answer = decide();
  });
  if (accepted != nullptr) *accepted = answer ? 1 : 0;
  return status;
}

}  // namespace

offcenter_status offcenter_rng_from_hash(offcenter_rng** rng, const char* purpose, const void* message,
                                         size_t message_size) {
  return New(rng, [&] {
    return RngFromHash(&Need(purpose, "purpose"), ReadBytes(message, message_size, "message"));
  });
}

offcenter_status offcenter_uniform(int64_t least, int64_t greatest, offcenter_rng* rng, int64_t* out,
                                   size_t count) {
  return Guard([&] { SampleUniform(least, greatest, Need(rng, "rng").value, Need(out, count, "out")); });
}

offcenter_status offcenter_uniform_integers(offcenter_number least, offcenter_number greatest,
                                            offcenter_rng* rng, offcenter_integers* out, size_t count) {
  return Guard([&] {
    SampleUniform(ReadInteger(least), ReadInteger(greatest), Need(rng, "rng").value, count,
                  Need(out, "out").value);
  });
}

offcenter_status offcenter_fixed_weight(size_t weight, int is_signed, offcenter_rng* rng, int64_t* out,
                                        size_t length) {
  return Guard([&] {
    RequireCount(1, length);
    SampleFixedWeight(weight, is_signed != 0 ? Signs::kRandom : Signs::kPositive, Need(rng, "rng").value,
                      Need(out, length, "out"));
  });
}

offcenter_status offcenter_rejection_new(offcenter_rejection** step, offcenter_width width,
                                         offcenter_number max_norm, const offcenter_setting* settings) {
  return New(step, [&] {
    return RejectionStep(ReadWidth(width), ReadNumber(max_norm), ReadRejectionOptions(settings));
  });
}

void offcenter_rejection_free(offcenter_rejection* step) { delete step; }

offcenter_status offcenter_rejection_repetitions(const offcenter_rejection* step, mpq_ptr out) {
  return NewNumber(out, [&] { return Need(step, "step").value.repetitions(); });
}

offcenter_status offcenter_rejection_repetitions_text(char** text, const offcenter_rejection* step) {
  return NewNumber(text, [&] { return Need(step, "step").value.repetitions(); });
}

offcenter_status offcenter_rejection_distance_log2(const offcenter_rejection* step, double* out) {
  return Guard([&] { Need(out, "out") = Need(step, "step").value.distance_log2(); });
}

offcenter_status offcenter_rejection_accept(const offcenter_rejection* step, const int64_t* z,
                                            const int64_t* v, size_t length, offcenter_rng* rng,
                                            int* accepted) {
  return WriteAcceptance(accepted, [&] {
    RequireCount(1, length);
    return Need(step, "step")
        .value.Accept(Need(z, length, "z"), Need(v, length, "v"), Need(rng, "rng").value);
  });
}

offcenter_status offcenter_rejection_accept_integers(const offcenter_rejection* step,
                                                     const offcenter_integers* z, const offcenter_integers* v,
                                                     offcenter_rng* rng, int* accepted) {
  return WriteAcceptance(accepted, [&] {
    return Need(step, "step").value.Accept(Need(z, "z").value, Need(v, "v").value, Need(rng, "rng").value);
  });
}
