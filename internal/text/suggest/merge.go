package suggest

import "slices"

// mostMerged bounds the resources that one line names, so that it can still be pasted.
const mostMerged = 8

// Without returns the command without an argument, so that commands for different resources can be compared.
func (c Command) Without(arg string) Command {
	c.Args = slices.DeleteFunc(slices.Clone(c.Args), func(other string) bool { return other == arg })
	return c
}

// Merge returns few commands that do what all of the given ones do. Those must differ in one argument at most.
func Merge(commands []Command) []Command {
	first := commands[0]
	at := -1
	for _, c := range commands {
		for i := range min(len(c.Args), len(first.Args)) {
			if c.Args[i] != first.Args[i] {
				at = i
			}
		}
	}
	switch {
	case at < 0:
		return commands[:1]
	case !first.takesMany(at - 1):
		return commands
	}
	var merged []Command
	for some := range slices.Chunk(commands, mostMerged) {
		var named []string
		for _, c := range some {
			named = append(named, c.Args[at-1:at+1]...)
		}
		c := first
		c.Args = slices.Concat(first.Args[:at-1], named, first.Args[at+1:])
		merged = append(merged, c)
	}
	return merged
}

// takesMany reports whether the argument at an index is a flag that widens the command when it is repeated.
func (c Command) takesMany(index int) bool {
	return index >= 0 && slices.Contains([]string{"--urn", "--under", "--target"}, c.Args[index]) &&
		!c.is(doctorProgram, "edit", "rename")
}
