# Commands and flags are read from --help, so they are never out of date.
function __scrim_commands
    scrim --help | string replace -rf '^  ([a-z]+) .*?  +(.*)' '$1\t$2'
end

function __scrim_flags
    scrim (commandline -opc)[2] --help 2>/dev/null | string replace -rf '^  (?:-\w,)?(--[a-z-]+).*' '$1'
end

complete -c scrim -n __fish_use_subcommand -f -a '(__scrim_commands)'
complete -c scrim -n 'not __fish_use_subcommand; and string match -q -- "-*" (commandline -ct)' -a '(__scrim_flags)'
