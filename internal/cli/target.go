package cli

import (
	"path/filepath"

	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/store"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// newTarget returns how printed commands name a state, and pass on the options that it was read with.
// They name only files that can be read again.
func (o inputOptions) newTarget(path, stack string, rewritable bool) suggest.Target {
	target := suggest.Target{Stack: suggest.Stack{Name: stack, Dir: o.cwd}, NoIgnores: o.noIgnores}
	if isRegularFile(path) {
		target.File = path
	}
	if !rewritable {
		target.Output = outputFor(path)
	}
	if isRegularFile(o.configFile) {
		target.Config = o.configFile
	}
	if isRegularFile(o.previewFile) {
		target.Preview = o.previewFile
	} else {
		target.PreviewLost = o.previewFile != ""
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

func (o inputOptions) targetOf(in *input) suggest.Target {
	target := o.newTarget(in.Path, in.placement().LiveName, in.state.Rewritable() && !in.IsBackendFile())
	target.Redacted = in.state.Redacted
	return target
}

// targetOfResult is the target of one state of a scan. In a fleet, each repair needs an output of its own.
func (o inputOptions) targetOfResult(r *fleet.Result, isFleet bool) suggest.Target {
	target := o.newTarget(r.Path, r.LiveName, !r.Checkpoint)
	target.Redacted = r.Redacted
	if r.Path != "" {
		target.Stack.Backend = r.Stored.Root
	}
	if isFleet && target.Output != "" {
		target.Output = "repaired-" + store.FileName(r.Project+"-"+r.StackName) + ".json"
	}
	return target
}

// stackOf returns the live stack that an input came from, or would be imported into.
func (o inputOptions) stackOf(in *input) suggest.Stack {
	return suggest.Stack{Name: in.placement().LiveName, Dir: o.cwd}
}

// targetAfter returns what a command that follows a change has to work on: the result, once that is in a file.
func (o writeOptions) targetAfter(ch *change) suggest.Target {
	target := o.targetOf(ch.input)
	if !o.dryRun() && ch.file != "" {
		target.File, target.Output = ch.file, ""
	}
	return target
}
