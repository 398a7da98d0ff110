#pragma once

namespace tessera {

// If one is closed, the next file that is opened would get its number, and the text that is meant for it.
void reserve_standard_streams();

// Throws if anything that was printed has not arrived.
void finish_standard_output();

}  // namespace tessera
