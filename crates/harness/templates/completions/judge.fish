function __judge_complete
    set -l typed (commandline -ct)
    judge completions fish -- (commandline -opc)[2..] "$typed" 2>/dev/null | string match '*'
    or __fish_complete_path "$typed"
end
complete -c judge -f -a '(__judge_complete)'
