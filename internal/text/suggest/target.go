package suggest

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
)

// The files that printed commands read and write, unless the user has named others.
const (
	DefaultFile    = "state.json"
	DefaultOutput  = "repaired.json"
	defaultPreview = "preview.json"
)

// OlderState stands, in a printed command, for an older state that the user has to name.
const OlderState = "OLDER.json"

// AnyFile stands, in a printed command, for a file that the user has to name.
const AnyFile = "FILE"

// UnknownStack stands, in a printed command, for a stack that the user has to name.
const UnknownStack = "STACK"

// A Stack is a live stack, as the user's shell can reach it.
type Stack struct {
	// Name is what --stack takes: as the user gave it, in full for a checkpoint, and short for an export, which
	// has no organization. If it is not known, commands have a placeholder.
	Name string
	// Dir is the value of --cwd, if there is one.
	Dir string
	// Elsewhere is set if Pulumi's commands have to be run in another directory than the user's.
	Elsewhere bool
	// Backend is set if the stack was read from a DIY backend's directory.
	Backend string
}

// Recover returns the line that prints the way back for the stack.
func (s Stack) Recover() string {
	if s.Backend == "" {
		return s.Line(Doctor("recover"))
	}
	return s.Line(Doctor("recover", fileArgument(s.Backend)))
}

// Line returns a command of either program for the live stack. The two spell these flags alike.
func (s Stack) Line(c Command) string {
	c = c.With("--stack", cmp.Or(s.Name, UnknownStack))
	if s.Dir != "" {
		c = c.With("--cwd", s.Dir)
	}
	return c.String()
}

// Export returns the line that saves the stack in a file.
func (s Stack) Export(file string, flags ...string) string {
	return s.Line(Pulumi("stack", "export", "--file", s.pathForPulumi(file)).With(flags...))
}

// Compare returns the line that shows how the stack differs from a file.
func (s Stack) Compare(file string) string {
	return s.Line(Doctor("diff", fileArgument(file)))
}

// UnusedName returns a name for a command to write to, which no file in the working directory has.
func UnusedName(stem, ending string) string {
	_, unused := numberedNames(stem, ending)
	return unused
}

// LastUsedName returns the name that UnusedName gave before, if a file has it, or "".
func LastUsedName(stem, ending string) string {
	used, _ := numberedNames(stem, ending)
	return used
}

func numberedNames(stem, ending string) (lastUsed, unused string) {
	unused = stem + ending
	for n := 2; ; n++ {
		if _, err := os.Lstat(unused); err != nil {
			return lastUsed, unused
		}
		lastUsed, unused = unused, fmt.Sprint(stem, "-", n, ending)
	}
}

var commandInProse = regexp.MustCompile(
	"`(pulumi (up|refresh|preview|cancel|import|destroy)|stack-doctor recover)\\b[^`]*`")

// Prose names the stack in each command that advice quotes, and that needs it or would act on the selected stack.
func (s Stack) Prose(advice string) string {
	flags := s.Line(Command{})
	return commandInProse.ReplaceAllStringFunc(advice, func(quoted string) string {
		if strings.Contains(quoted, " --stack ") {
			return quoted
		}
		if quoted == "`"+doctorProgram+" recover`" {
			return "`" + s.Recover() + "`"
		}
		return quoted[:len(quoted)-1] + flags + "`"
	})
}

// A Target is the state that commands are for.
type Target struct {
	// Redacted is set for a redacted copy. Its edits are dry runs, and no import follows them.
	Redacted bool
	Stack    Stack
	// File is the state's file. Without one, commands work on the live stack: what came through a pipe is gone.
	File string
	// Output is set if File cannot be rewritten in place, and is where the result goes instead.
	Output string
	// Base is the digest of the state in File, for an import to expect.
	Base string
	// Preview and Config are files that gave the scan more to go on, which a repair needs too.
	Preview, Config string
	// PreviewLost is set if the preview came through a pipe, so that a repair has to make another.
	PreviewLost bool
	// NoIgnores is set if the configuration's ignores were overridden, which a repair needs too.
	NoIgnores bool
}

// Line returns one command for the target.
func (t Target) Line(c Command) string {
	if c.isComplete {
		return c.String()
	}
	if c.program == pulumiProgram || slices.Contains([]string{"import", "explain", "recover"}, c.Args[0]) {
		return t.Stack.Line(c)
	}
	if t.Redacted && c.writes() {
		at := c.writeFlag()
		c.Args = slices.Concat(c.Args[:at], c.Args[at+1:])
	}
	before := ""
	if c.writes() && t.File != "" && t.Output != "" {
		at := c.writeFlag()
		c.Args = slices.Concat(c.Args[:at], []string{"-o", t.Output}, c.Args[at+1:])
	}
	if c.is(doctorProgram, "fix") && t.PreviewLost {
		before, t.Preview = t.savePreview()+"; ", defaultPreview // a protected resource makes the preview exit with 1
	}
	c = t.withEvidence(c)
	if t.File != "" {
		return before + c.With(fileArgument(t.File)).String()
	}
	return before + t.Stack.Line(c)
}

func (t Target) withEvidence(c Command) Command {
	if c.is(doctorProgram, "fix") && t.Preview != "" {
		c = c.With("--preview", t.Preview)
	}
	if t.NoIgnores && slices.Contains([]string{"scan", "fix"}, c.Args[0]) {
		c = c.With("--no-ignores")
	}
	if t.Config != "" && slices.Contains([]string{"scan", "fix", "edit", "restore"}, c.Args[0]) {
		c = c.With("--config", t.Config)
	}
	return c
}

func (t Target) savePreview() string {
	return t.Stack.Line(Pulumi("preview", "--json")) + " > " + defaultPreview
}

// Again returns the command line that is running, given as its words up to the operands and those, with more flags.
func Again(flags, operands []string, more ...string) string {
	c := Doctor(flags...)
	for _, operand := range operands {
		if operand != "-" {
			operand = fileArgument(operand)
		}
		c = c.With(operand)
	}
	return c.With(more...).String()
}

// Remove returns the line that deletes a file.
func Remove(path string) string { return "rm " + quote(fileArgument(path)) }
