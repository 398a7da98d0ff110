/* Tessera's interface for external forces, in C. plugin.hpp wraps it for C++ and CUDA.
 *
 * Units   nm, ps, kJ/mol, amu and e.
 * Layout  A vector is three doubles, x, y and z, and an array has one entry for each of the `count` atoms.
 * Ranks   Every rank loads the plugin and makes the same calls. Each gets the chosen atoms that it owns, in no fixed
 *         order, and may get none. In host mode, each gets all the chosen atoms in input order.
 * Wrapping  Nothing is wrapped. Molecules start whole, and each atom then moves continuously, out of the box if need be.
 * Memory  The arrays are in GPU memory if TesseraStep::on_gpu is set. No pointer, and no atom's place in an array,
 *         outlasts a call. Keep constants in `self`, and whatever changes during a run in `state`.
 * Repeats A resumed run takes some steps again, and so does the search for a blow-up. A file that a plugin writes itself
 *         gets those twice; its state, columns and series do not.
 * Bits    A run stays reproducible if each atom's results depend only on that atom, the conditions, the state and the
 *         totals from `sum`.
 */
#ifndef TESSERA_PLUGIN_H
#define TESSERA_PLUGIN_H

/* NOLINTBEGIN: this is C. */
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Structs only ever grow at their end, so a plugin of an earlier version still loads. */
#define TESSERA_PLUGIN_VERSION 2
#define TESSERA_MAX_SUMS 64

enum TesseraFlags {
  /* The arrays are in host memory whatever the device, and are copied there and back at every call. */
  TESSERA_HOST_MODE = 1,
  /* compute only launches kernels on the stream and calls sum, and which ones depends on nothing but its TesseraStep.
   * The engine may then record one call and replay it for many steps. */
  TESSERA_REPLAYABLE = 2,
  /* Each atom's force is always the same. The engine may then reuse it, and leave out calls that have no tallies. */
  TESSERA_CONSTANT = 4
};

typedef struct TesseraAtom {
  int32_t number; /* in the input, from 0 */
  int32_t choice; /* its index in TesseraForce::atoms; the number if all are chosen */
  double mass;
  double charge;
} TesseraAtom;

typedef struct TesseraTally {
  double energy;
  double virial[6]; /* -1/2 r (x) F: xx, yy, zz, yz, zx, xy */
} TesseraTally;

/* This lies with the arrays, so that a replayed kernel sees the present values. */
typedef struct TesseraConditions {
  int64_t step; /* 0 outside dynamics */
  double time;
  double box[3][3]; /* three short vectors of the lattice; in vacuum, a large cube */
} TesseraConditions;

typedef struct TesseraStep {
  int32_t on_gpu;
  void* stream;     /* a cudaStream_t for all the work, which need not be waited for */
  int32_t advances; /* 1 once in each step of dynamics; 0 for trial moves, minimisers and single points */

  const TesseraConditions* conditions;
  int32_t count;
  const TesseraAtom* atoms;
  const double* positions;

  /* These start at zero. */
  double* forces;
  /* Null unless the energy is wanted. One for each atom, then one that counts once: all ranks must fill that alike. */
  TesseraTally* tallies;
  double* terms; /* TesseraForce::sums for each atom, each below 1e8 in size */

  /* Adds up the terms of all ranks' atoms, to 1e-9 a term and in the same bits on every run, and clears them. The
   * totals lie with the arrays until the next sum. All ranks must call it equally often. */
  const double* (*sum)(void* engine);
  void* engine;

  /* TesseraForce::state_size values, which start at zero and are kept in the checkpoint. Change them only if `advances`
   * is set, and alike on all ranks. */
  double* state;

  /* The values of the columns and series, which start at zero. All ranks must fill them alike. */
  double* outputs;
} TesseraStep;

/* For a plugin whose tessera_plugin_makes_requests returns 1. Each function returns null, or else what is wrong. */
typedef struct TesseraRequests {
  void* engine;
  /* The atoms, from 0: of an index group in its order, or with AMBER input of a mask. They last until the next call. */
  const char* (*select)(void* engine, const char* group_or_mask, const int32_t** atoms, int32_t* count);
  /* These give a place in TesseraStep::outputs; a series takes one for each curve. Names are of letters, digits and '_'.
   * A column is in the energy table, and a series is PREFIX.NAME.xvg with a row every `interval` steps. */
  const char* (*add_column)(void* engine, const char* name, const char* unit, int32_t* place);
  const char* (*add_series)(void* engine, const char* name, int64_t interval, const char* const* curves, int32_t count,
                            int32_t* first_place);
} TesseraRequests;

typedef struct TesseraSetup {
  const char* arguments; /* what follows the colon in --plugin */
  int32_t atom_count;
  int32_t rank;
  int32_t ranks;
  int32_t on_gpu; /* if so, the rank's GPU is the current device */
  double time_step;   /* 0 outside dynamics */
  double temperature; /* of the first heat bath; 0 without one */
  const char* prefix; /* of a run's outputs; empty for single points */
  const TesseraRequests* requests; /* null unless the plugin makes any; valid during its creation */
} TesseraSetup;

/* It starts with zeros. A function that returns text returns null for success, or else what is wrong. */
typedef struct TesseraForce {
  void* self;
  const char* (*compute)(void* self, const TesseraStep* step);
  void (*destroy)(void* self); /* may be null */
  const int32_t* atoms;        /* ascending numbers from 0, which the engine copies at once; null for all */
  int32_t atom_count;
  int32_t sums; /* up to TESSERA_MAX_SUMS */
  int32_t state_size;
  int32_t flags;
} TesseraForce;

/* A plugin defines these two. The first returns TESSERA_PLUGIN_VERSION. */
__attribute__((visibility("default"))) int32_t tessera_plugin_version(void);
__attribute__((visibility("default"))) const char* tessera_plugin_create(const TesseraSetup* setup, TesseraForce* force);
/* It may define this too. If it returns 1, the force is also created once on the CPU before the run, and destroyed at
 * once. It must make the same requests each time. */
__attribute__((visibility("default"))) int32_t tessera_plugin_makes_requests(void);

#ifdef __cplusplus
}
#endif
/* NOLINTEND */
#endif
