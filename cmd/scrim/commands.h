#pragma once

#include "base/text.h"

// Each subcommand takes the arguments after its name, and returns the exit status.
namespace scrim::cmd {

int RunCommand(const Strings& arguments);
int RenderCommand(const Strings& arguments);
int FuzzCommand(const Strings& arguments);
int SweepCommand(const Strings& arguments);
int RecordCommand(const Strings& arguments);
int ReplayCommand(const Strings& arguments);
int CheckCommand(const Strings& arguments);
int UpCommand(const Strings& arguments);

}  // namespace scrim::cmd
