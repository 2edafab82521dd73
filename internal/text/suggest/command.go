// Package suggest builds every command line that stack-doctor prints.
//
// A Command says what to do, and a Target says to which file or stack. The lines that come of the two name their
// stack, have paths that work in the directory where stack-doctor ran, and work in the order given.
package suggest

import (
	"slices"
	"strings"
)

const (
	doctorProgram = "stack-doctor"
	pulumiProgram = "pulumi"
)

// A Command is a command without the arguments that say which stack or file it is for.
type Command struct {
	program string
	Args    []string
	// operands come last, after "--". They are for texts that could be taken for flags.
	operands []string
	// NeedsPreview marks a repair that only the evidence of a preview makes safe.
	NeedsPreview bool
	// isComplete marks a command that names what it works on, whatever the target is.
	isComplete bool
}

// Doctor returns a command of stack-doctor.
func Doctor(args ...string) Command { return Command{program: doctorProgram, Args: args} }

// Pulumi returns a command of the Pulumi CLI.
func Pulumi(args ...string) Command { return Command{program: pulumiProgram, Args: args} }

// With returns the command with more arguments.
func (c Command) With(args ...string) Command {
	c.Args = slices.Concat(c.Args, args)
	return c
}

// OnFile returns the command for a file other than the target's.
func (c Command) OnFile(path string) Command {
	c = c.With(fileArgument(path))
	c.isComplete = !c.is(doctorProgram, "import") // which still needs its stack
	return c
}

// OnStack returns the command for a stack other than the target's.
func (c Command) OnStack(name string) Command {
	c = c.With("--stack", name)
	c.isComplete = true
	return c
}

// String returns a line that a shell reads back as exactly this command. It is complete only for a command that
// works on no state; for any other, ask a Target.
func (c Command) String() string {
	line := append(make([]string, 0, len(c.Args)+len(c.operands)+2), c.program)
	if c.program == doctorProgram {
		line[0] = Program()
	}
	for _, arg := range c.Args {
		line = append(line, quote(arg))
	}
	if c.operands != nil {
		line = append(line, "--")
	}
	for _, operand := range c.operands {
		line = append(line, quote(operand))
	}
	return strings.Join(line, " ")
}

func (c Command) is(program string, words ...string) bool {
	return c.program == program && len(c.Args) >= len(words) && slices.Equal(c.Args[:len(words)], words)
}

// writes reports whether this is a command of stack-doctor that changes its target. --write stands last, or after fix,
// so that it cannot be mistaken for the value of another flag.
func (c Command) writes() bool { return c.writeFlag() >= 0 }

func (c Command) writeFlag() int {
	switch {
	case c.isComplete:
		return -1
	case c.is(doctorProgram, "fix", "--write"):
		return 1
	case c.program == doctorProgram && c.Args[len(c.Args)-1] == "--write":
		return len(c.Args) - 1
	}
	return -1
}

// changesStack reports whether this is a command of Pulumi after which an export is out of date.
func (c Command) changesStack() bool {
	return c.program == pulumiProgram && !c.is(pulumiProgram, "preview") && !c.is(pulumiProgram, "stack", "export")
}

// Steps are commands to run one after the other. A type of the public API embeds them, and so carries them
// without exporting them.
type Steps struct{ commands []Command }

// NewSteps wraps commands.
func NewSteps(commands ...Command) Steps { return Steps{commands} }

func (s *Steps) embedded() *Steps { return s }

// StepsOf returns the commands of a value that embeds Steps.
func StepsOf(holder interface{ embedded() *Steps }) []Command { return holder.embedded().commands }

// SetSteps sets the commands of a value that embeds Steps.
func SetSteps(holder interface{ embedded() *Steps }, commands ...Command) {
	holder.embedded().commands = commands
}
