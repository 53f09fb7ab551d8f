#pragma once

#include "base/text.h"

// Each takes the arguments after its name, and returns the exit status.
namespace scrim::cmd {

int Run(const Strings& arguments);
int Render(const Strings& arguments);
int Fuzz(const Strings& arguments);
int Record(const Strings& arguments);
int Replay(const Strings& arguments);
int Check(const Strings& arguments);
int Up(const Strings& arguments);

}  // namespace scrim::cmd
