// `whorl check` takes the path of `whorl run` up to its first write, so that both refuse alike.
#pragma once

#include "cli/run/run.h"

// Collective. Fails as the start of `run` would, given its arguments and its loaded case. It makes
// the fields only if that is quick, and otherwise logs what it has left unchecked.
Status rehearse(Run *run);
