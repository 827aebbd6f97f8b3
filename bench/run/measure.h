#pragma once

#include <cstdint>

#include "run/lane.h"
#include "run/trial.h"

// The steps of one trial. They run in the engine's process.

namespace ostraca::bench {

Figures measure_load(const EngineKind& engine, const Setup& setup);
Figures measure_open(const Trial& trial, const Setup& setup);

/// Warms up, times the calls and records their answers. Afterwards it goes on, untimed and for at
/// most the time of a warm-up, until each thread has `answers_wanted`.
Figures measure_calls(const Trial& trial, const Stage& stage, std::int64_t answers_wanted);

/// The commits that precede the reads "after writes". They are the same for every engine.
void write_burst(const Stage& stage);

}  // namespace ostraca::bench
