package cli

import (
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/store"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// newTarget returns how printed commands name a state, and pass on the flags that it was read with.
func newTarget(c *cli.Context, path, stack string, rewritable bool) suggest.Target {
	target := suggest.Target{Stack: suggest.Stack{Name: stack, Dir: c.String("cwd")}}
	if isRegularFile(path) {
		target.File = path
	}
	if !rewritable {
		target.Output = outputFor(path)
	}
	if config := c.String("config"); isRegularFile(config) {
		target.Config = config
	}
	if preview := c.String("preview"); isRegularFile(preview) {
		target.Preview = preview
	} else {
		target.PreviewLost = preview != ""
	}
	return target
}

// outputFor returns where the result goes for an input that cannot be rewritten in place.
func outputFor(input string) string {
	if filepath.Clean(input) == suggest.DefaultOutput {
		return "repaired-export.json"
	}
	return suggest.DefaultOutput
}

func (in *input) target(c *cli.Context) suggest.Target {
	return newTarget(c, in.Path, in.LiveName(in.state), in.state.Rewritable())
}

// scanTarget is the target of one state of a scan. In a fleet, each repair needs an output of its own.
func scanTarget(c *cli.Context, r *fleet.Result, isFleet bool) suggest.Target {
	target := newTarget(c, r.Path, r.LiveName, !r.Checkpoint)
	if isFleet && target.Output != "" {
		target.Output = "repaired-" + store.FileName(r.Project+"-"+r.StackName) + ".json"
	}
	return target
}

func (w *writer) stackOf(in *input) suggest.Stack {
	if in.state == nil { // only a live stack is worked on without one
		return suggest.Stack{Name: in.Stack, Dir: w.c.String("cwd")}
	}
	return in.target(w.c).Stack
}

// targetAfter returns what a command that follows a change has to work on: the result, once that is in a file.
func (w *writer) targetAfter(ch *change) suggest.Target {
	if w.dryRun() || ch.file == "" {
		return ch.target(w.c)
	}
	target := ch.target(w.c)
	target.File, target.Output = ch.file, ""
	return target
}
